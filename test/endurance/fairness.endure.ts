import { expect, test } from 'vitest';
import { startProof } from '../support/command.ts';
import { after } from '../support/site.ts';
import { startProjects } from './projects.ts';
import { ANY_PORTS, enqueueAll, eventually, quantile, query, report, serving, sized } from './rig.ts';

const [PROJECTS, ISSUES, BACKLOG] = sized([6, 1, 30_000], [20, 5, 200_000]);

test(`of ${PROJECTS} projects at once, one with a backlog and one with a slow site keep no other waiting`, async () => {
  const pageOf = (number) => (number === 0 ? after(4000, 'Welcome') : 'Welcome');
  const { projects, folder, home, secrets, hookUp } = await startProjects(PROJECTS, pageOf, {
    timeout_ms: 20_000,
  });
  const [slow, busy, ...others] = projects;

  await enqueueAll(home, BACKLOG, 'examiner', (issue) => ({
    about: 'edit',
    project: busy.id,
    issue: 1000 + issue,
    delivery: '',
  }));

  const toldAt = new Map();
  const { webhook, lines, child } = await serving(
    startProof(folder, ANY_PORTS, secrets),
    ({ message, project }) => {
      if (message === 'Issue told') toldAt.set(project, performance.now());
    },
  );
  hookUp(webhook);
  await slow.ship(300);
  await eventually(() => expect(slow.site.hits('/')).toBeGreaterThan(0));

  const start = performance.now();
  const prompt = [busy, ...others];
  await Promise.all(prompt.map((project) => project.ship(ISSUES)));
  await eventually(() =>
    expect(prompt.flatMap((project) => project.told()).filter(Boolean)).toHaveLength(prompt.length * ISSUES),
  );
  const [{ left }] = query(home, "SELECT count(*) AS left FROM tasks WHERE done = 0 AND body LIKE '%edit%'");
  child.kill();

  expect(new Set(prompt.flatMap((project) => project.told()))).toEqual(new Set(['Held']));
  expect(lines.filter(({ severity }) => severity !== 'INFO')).toEqual([]);
  // Both are under way, and neither had to end first.
  expect(left).toSatisfy((tasks) => tasks > 0 && tasks < BACKLOG);
  expect(slow.told().join('')).toBe('');
  const waits = [...toldAt.values()].map((at) => at - start);
  report('Projects', {
    msUntilTold: { least: quantile(waits, 0), median: quantile(waits, 0.5), most: quantile(waits, 1) },
    backlogDone: BACKLOG - left,
    slowPagesServed: slow.site.hits('/'),
  });
});
