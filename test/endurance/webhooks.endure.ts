import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { editPayload } from '../../infra/demo/gitlab/hooks.ts';
import { post } from '../../shared/function/post.ts';
import { startProof } from '../support/command.ts';
import { startProjects } from './projects.ts';
import {
  ANY_PORTS,
  eventually,
  givenUp,
  isFullSize,
  quantile,
  query,
  report,
  serving,
  sized,
  usageOf,
} from './rig.ts';

const PER_SECOND = 500;
const SECONDS = sized(2, 60);

test(`of ${PER_SECOND} webhooks a second for ${SECONDS} s, none is lost`, async () => {
  const { projects, folder, home, secrets } = await startProjects(sized(2, 20));
  const first = await serving(startProof(folder, ANY_PORTS, secrets));
  const headers = { 'x-gitlab-token': secrets.PROOF_WEBHOOK_SECRET };
  const total = PER_SECOND * SECONDS;

  // Each is sent when it is due, and timed from then, however slowly the earlier ones are answered.
  const start = performance.now();
  const answers = [];
  for (let number = 0; number < total; number++) {
    const due = start + (number * 1000) / PER_SECOND;
    if (due > performance.now()) await sleep(Math.max(due - performance.now(), 0));
    const edit = editPayload(
      projects[number % projects.length].state,
      { iid: number + 1, description: 'Now. '.repeat(400) },
      'Before',
    );
    answers.push(
      post(first.webhook, headers, JSON.stringify(edit)).then(({ status }) => ({
        status,
        ms: performance.now() - due,
      })),
    );
  }
  const answered = await Promise.all(answers);
  const seconds = (performance.now() - start) / 1000;
  const usage = isFullSize && usageOf(first.child);

  // What has been answered must be on the disk.
  first.child.kill('SIGKILL');
  await first.ended;
  await serving(startProof(folder, ANY_PORTS, secrets));
  const done = () =>
    query(home, "SELECT count(DISTINCT body ->> 'issue') AS issues FROM tasks WHERE done = 1")[0].issues;
  const doneAtTheEnd = done();
  expect(new Set(answered.map(({ status }) => status))).toEqual(new Set([200]));
  await eventually(() => expect(done()).toBe(total));
  expect(givenUp(home)).toEqual([]);
  const times = answered.map(({ ms }) => ms);
  report('Webhooks', {
    total,
    seconds,
    ms: [0.5, 0.99, 1].map((share) => quantile(times, share)),
    doneAtTheEnd,
    usage,
  });
});
