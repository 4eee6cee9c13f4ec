import { availableParallelism } from 'node:os';
import type { Project } from '../../shared/config/config.ts';
import type { WalkedCheck } from '../../shared/plan/plan.ts';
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
export function checkWalker({
  project,
  runner,
}: Darkroom): (check: WalkedCheck) => Promise<Confirmed<Attempt>> {
  const takeTurn = turns(concurrencyOf(project));
  const walk = signedInWalk(runner, project);
  return (check) => {
    const accounts = accountsUsed(project, check).filter((name) => !project.accounts[name]?.concurrent);
    return confirm((alone) => takeTurn({ accounts, alone }, () => walk({ check })));
  };
}
