import { describe, expect, test } from 'vitest';
import { enqueueAll, isFullSize, report, usageOf, verified } from './rig.ts';
import { startScripted } from './scripted.ts';

/** Each has its usual size, prepares, and returns the work that is to be measured. */
const kinds = {
  'issues in a deploy': [
    200,
    ({ project }, size) =>
      () =>
        project.ship(size),
  ],
  'plans in a roll': [
    200,
    async ({ project }, size) => {
      await project.ship(size);
      return () => project.ship(0);
    },
  ],
  'issues edited, of as many': [
    200,
    async ({ project }, size) => {
      await project.ship(size);
      return async () => {
        for (const issue of project.state.issues)
          await project.edit(issue, `Some context.\n\n${issue.description}`);
      };
    },
  ],
  'rolls in the chain': [
    300,
    async ({ project, home }, size) => {
      await project.ship(3);
      const date = (night) => new Date(night * 86_400_000).toISOString().slice(0, 10);
      return () =>
        enqueueAll(home, size, 'replay', (night) => ({
          about: 'night',
          project: project.id,
          date: date(night),
        }));
    },
  ],
  'tasks in the queue': [
    10_000,
    ({ project, home }, size) =>
      () =>
        enqueueAll(home, size, 'examiner', (issue) => ({
          about: 'edit',
          project: project.id,
          issue,
          delivery: '',
        })),
  ],
};

async function costOf(prepare, size) {
  const server = await startScripted();
  const { child, home, requests, quiet } = server;
  const work = await prepare(server, size);
  await quiet();
  const [before, asked] = [usageOf(child), requests.length];
  await work();
  await quiet();
  const { cpuMs, peakMb } = usageOf(child);
  child.kill();
  const start = performance.now();
  expect(await verified(home)).toMatchObject({ ok: true });
  return {
    size,
    cpuMs: cpuMs - before.cpuMs,
    peakMb,
    requests: requests.length - asked,
    verifyMs: Math.round(performance.now() - start),
  };
}

describe.runIf(isFullSize)('ten times the work asks GitLab no more than ten times as much', () => {
  test.for(Object.entries(kinds))('%s', async ([name, [size, prepare]]) => {
    const [usual, tenfold] = [await costOf(prepare, size), await costOf(prepare, 10 * size)];
    report(name, { usual, tenfold });
    // The sweep asks each minute, whatever else goes on.
    expect(tenfold.requests).toBeLessThan(10 * usual.requests + 100);
  });
});
