import pLimit from 'p-limit';
import { savedPlans } from '../../shared/issue/records.ts';
import { appearances, summaries } from '../../shared/roll/history.ts';
import { sortPlans } from '../../shared/roll/light-table.ts';
import { standings } from '../../shared/roll/records.ts';
import type { Roll } from '../../shared/roll/roll.ts';
import type { Verdict } from '../../shared/roll/verdict.ts';
import { table } from '../../shared/store/table.ts';
import type { Darkroom } from './darkroom.ts';

const WRITES_AT_ONCE = 8;
const MAX_WANTING = 30;

/** Files a sealed roll under each of its plans, and sums up the project. */
export async function recordHistory({ store }: Pick<Darkroom, 'store'>, roll: Roll): Promise<void> {
  const { project, sequence, hash, sealedAt: at, commit, purpose } = roll;
  await pLimit(WRITES_AT_ONCE).map(roll.entries, ({ subject, verdict, flaky }) =>
    table(store, appearances).create({
      project,
      subject,
      sequence,
      roll: hash,
      at,
      commit,
      purpose,
      verdict,
      flaky,
    }),
  );
  if (purpose === 'trial') return;

  const known = await table(store, standings).all(project);
  const { proven, failed, needsPerson, pending } = sortPlans(
    await table(store, savedPlans).all(project),
    known,
  );
  const files = (verdict: Verdict) =>
    known.filter(
      ({ last, proven }) =>
        last.issue === undefined && last.verdict === verdict && (proven || verdict !== 'held'),
    );
  const [failing, waiting] = [
    [...failed.toReversed(), ...files('failed')],
    [...needsPerson.toReversed(), ...files('needs_person')],
  ];
  const summary = {
    project,
    sequence,
    proven: proven.length + files('held').length,
    failed: failing.length,
    needsPerson: waiting.length,
    pending: pending.length,
    wanting: [...failing, ...waiting].slice(0, MAX_WANTING).map(({ subject }) => subject),
  };
  await table(store, summaries).update([project], (old) =>
    old && old.sequence > sequence ? undefined : summary,
  );
}
