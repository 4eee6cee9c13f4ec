import { availableParallelism } from 'node:os';
import type { Project } from '../../shared/config/config.ts';
import type { WalkedCheck } from '../../shared/plan/plan.ts';
import type { Cost } from '../../shared/roll/roll.ts';
import type { Attempt } from '../../shared/runner/runner.ts';
import { accountsUsed, signedInWalk } from '../../shared/runner/sessions.ts';
import { type Confirmed, confirm } from './confirm.ts';
import type { Darkroom } from './darkroom.ts';
import { turns } from './turns.ts';

/** A check spends most of its time waiting, for the site or for a frame. */
export function concurrencyOf({ replay }: Project): number {
  return replay.concurrency ?? Math.min(3 * availableParallelism(), 12);
}

/** Walks one roll's checks: each in its turn, signed in where it asks to be, and confirmed. */
export function checkWalker(
  { project, runner }: Darkroom,
  onFailure: () => Promise<unknown>,
): (check: WalkedCheck, cost: Cost) => Promise<Confirmed<Attempt>> {
  const takeTurn = turns(concurrencyOf(project));
  const walk = signedInWalk(runner, project);
  return (check, cost) => {
    async function timedWalk(): Promise<Attempt> {
      const start = performance.now();
      const attempt = await walk({ check });
      cost.ms += Math.round(performance.now() - start);
      if (attempt.verdict === 'failed') await onFailure();
      return attempt;
    }
    const accounts = accountsUsed(project, check).filter((name) => !project.accounts[name]?.concurrent);
    return confirm((alone) => takeTurn({ accounts, alone }, timedWalk));
  };
}
