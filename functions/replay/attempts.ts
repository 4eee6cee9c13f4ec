import { availableParallelism } from 'node:os';
import { accountNamed, type Project } from '../../shared/config/config.ts';
import { accountsOf, type WalkedCheck } from '../../shared/plan/plan.ts';
import { type AnswerOf, type Attempt, type Session, unwalked } from '../../shared/runner/runner.ts';
import { type Confirmed, confirm } from './confirm.ts';
import type { Darkroom } from './darkroom.ts';
import { turns } from './turns.ts';

/** A check spends most of its time waiting, for the site or for a frame. */
export function concurrencyOf({ replay }: Project): number {
  return replay.concurrency ?? Math.min(3 * availableParallelism(), 12);
}

/** Walks one roll's checks: each in its turn, signed in where it asks to be, and confirmed. */
export function checkWalker({
  project: site,
  runner,
}: Darkroom): (check: WalkedCheck) => Promise<Confirmed<Attempt>> {
  const takeTurn = turns(concurrencyOf(site));
  const signIns = new Map<string, Promise<AnswerOf<'signIn'>>>();

  /** Twice at most: a site locks an account that keeps failing. */
  async function signIn(account: string): Promise<AnswerOf<'signIn'>> {
    const first = await runner.signIn({ site, account });
    return 'session' in first ? first : runner.signIn({ site, account });
  }

  async function attempt(check: WalkedCheck, accounts: string[], mayRenew: boolean): Promise<Attempt> {
    const sessions: Record<string, Session> = {};
    const used = new Map<string, unknown>();
    for (const account of accounts) {
      const signedIn = signIns.get(account) ?? signIn(account);
      signIns.set(account, signedIn);
      used.set(account, signedIn);
      const answer = await signedIn;
      if ('failure' in answer) return unwalked('not_checked', answer.failure);
      sessions[account] = answer.session;
    }
    const result = await runner.walk({ site, check, sessions });
    if (!result.expired || !mayRenew) return result;
    // The session ran out, or an earlier check signed out. That is no fault of this check's.
    if (signIns.get(result.expired) === used.get(result.expired)) signIns.delete(result.expired);
    return attempt(check, accounts, false);
  }

  return (check) => {
    const accounts = accountsOf(check).map((name) => accountNamed(site, name) ?? name);
    const exclusive = accounts.filter((name) => !site.accounts[name]?.concurrent);
    return confirm((alone) => takeTurn({ accounts: exclusive, alone }, () => attempt(check, accounts, true)));
  };
}
