import { expect, test } from 'vitest';
import { MAX_KEPT } from '../../functions/replay/rollback/release.ts';
import { table } from '../../shared/store/table.ts';
import { rollbacks } from '../../shared/traffic/records.ts';
import { logOf, manifest, readme, startColdStart } from '../support/coldstart.ts';
import { provenOnCloudRun } from '../support/rollback.ts';
import { criteria, startService } from '../support/service.ts';
import { expectSmallRecords } from './rig.ts';

// Most records are of one size. These are the ones that grow with use, or with what people write.

test('a pin that many deploys fail to release stops growing, and the fix still goes live', async () => {
  const { deployWith, weighed, store, live, paths } = await provenOnCloudRun();
  await deployWith({ A: 'failed' });
  await deployWith({ A: 'failed' });
  const pin = await weighed();
  const kept = pin.events.at(-1);
  const repeated = Array.from({ length: MAX_KEPT - 2 }, (_, id) => ({
    ...kept,
    deploy: { ...kept.deploy, id: -id - 1 },
  }));
  const events = [...pin.events, ...repeated];
  await table(store, rollbacks).update([pin.project, pin.id], () => ({ ...pin, events }));
  for (let deploys = 0; deploys < 3; deploys++) await deployWith({ A: 'failed' });
  expect((await weighed()).events.filter(({ what }) => what === 'kept')).toHaveLength(MAX_KEPT);
  expectSmallRecords(paths.root);
  await deployWith({});
  expect(live()).toBe(7);
});

test('a Cold Start run that is retried without end, or given a huge plan, is refused', async () => {
  const steps = Array.from({ length: 60 }, (_, step) => `npm run step-${step} -- ${'--flag '.repeat(20)}`);
  const { say, finish, notes, ours, pushTo, paths } = await startColdStart({
    'README.md': readme('', 'npm install', 'npm test'),
    'package.json': manifest(),
  });
  const planOf = (runs) => ({
    '.coldstart/plan.yml': JSON.stringify({
      runtime: { name: 'node', version: '22' },
      package_manager: { name: 'npm' },
      steps: runs.map((run) => ({ run })),
    }),
  });
  await say('verify');
  await finish(logOf(1, 'Something odd'));
  pushTo(ours().source_branch, planOf(Array(100).fill(`echo ${'x'.repeat(1900)}`)));
  await say('retry', ours());
  expect(notes()).toContain('The plan is too large');

  pushTo(ours().source_branch, planOf(steps));
  for (let retries = 0; retries < 100 && !notes().includes('too many attempts'); retries++) {
    await say('retry', ours());
    await finish(logOf(1, 'Something odd'));
  }
  expect(notes()).toContain('too many attempts');
  expectSmallRecords(paths.root);
});

test('a task that is given up keeps only the start of its error', async () => {
  const { ship, production, paths, logs } = await startService();
  production.onWalk = () => Promise.reject(new Error('Long. '.repeat(200_000)));
  await ship(criteria('A'));
  expect(logs.filter(({ message }) => message === 'Task given up')).toHaveLength(1);
  expectSmallRecords(paths.root);
});

test('an issue as long as GitLab allows is kept in blobs', async () => {
  const { ship, paths, story } = await startService();
  const long = `${criteria('A')}${`  - Frob "${'x'.repeat(900)}"\n`.repeat(80)}${'Words. '.repeat(20_000)}`;
  expect(story(await ship(long, { title: '題'.repeat(255) }))).toContain('needs-person');
  expectSmallRecords(paths.root);
});
