import { expect, test } from 'vitest';
import { expectSmallRecords, query, report, sized, verified } from './rig.ts';
import { startScripted } from './scripted.ts';

// Each plan is walked twice, so at either size the roll takes over half an hour.
const [PLANS, MS_PER_CHECK] = sized([100, 10_000], [2000, 900]);
const DEADLINE_MS = 30 * 60_000;

test(`a roll of ${PLANS} plans outlives a task’s deadline, and goes on where it stopped`, async () => {
  const { project, home, lines, quiet } = await startScripted({ msPerCheck: MS_PER_CHECK });
  await project.ship(PLANS);
  await quiet();

  const sittings = query(
    home,
    "SELECT due FROM tasks WHERE worker = 'replay' AND body ->> 'about' = 'deploy' ORDER BY id",
  );
  const [{ started }] = query(home, "SELECT due AS started FROM tasks WHERE worker = 'examiner'");
  const lengths = sittings.map(({ due }, at) => due - (sittings[at - 1]?.due ?? started));
  expect(lengths.reduce((sum, ms) => sum + ms)).toBeGreaterThan(DEADLINE_MS);
  expect(Math.max(...lengths)).toBeLessThan(DEADLINE_MS);
  expect(
    lines.filter(({ message, roll }) => message === 'Plan walked' && roll.startsWith('deploy')),
  ).toHaveLength(PLANS);
  expect(project.told()).toEqual(Array(PLANS).fill('Held'));
  expect(await verified(home)).toMatchObject({ ok: true });
  expectSmallRecords(home);
  report('Long roll', { minutes: lengths.map((ms) => Math.round(ms / 60_000)) });
});
