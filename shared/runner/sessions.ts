import { accountNamed, type Site } from '../config/config.ts';
import { accountsOf, type WalkedCheck } from '../plan/plan.ts';
import {
  type AnswerOf,
  type Attempt,
  type RequestOf,
  type Runner,
  type Session,
  unwalked,
} from './runner.ts';

export type Walk = (request: Pick<RequestOf<'walk'>, 'check' | 'outline'>) => Promise<Attempt>;

/** The check's accounts, as the config spells them. */
export function accountsUsed(site: Site, check: WalkedCheck): string[] {
  return accountsOf(check).map((name) => accountNamed(site, name) ?? name);
}

/** Walks checks signed in where they ask to be. Each account signs in once, and again if the site ends its session. */
export function signedInWalk(runner: Runner, site: Site): Walk {
  const signIns = new Map<string, Promise<AnswerOf<'signIn'>>>();

  /** Twice at most: a site locks an account that keeps failing. */
  async function signIn(account: string): Promise<AnswerOf<'signIn'>> {
    const first = await runner.signIn({ site, account });
    return 'session' in first ? first : runner.signIn({ site, account });
  }

  async function attempt(request: Parameters<Walk>[0], mayRenew: boolean): Promise<Attempt> {
    const sessions: Record<string, Session> = {};
    const used = new Map<string, unknown>();
    for (const account of accountsUsed(site, request.check)) {
      const signedIn = signIns.getOrInsertComputed(account, signIn);
      used.set(account, signedIn);
      const answer = await signedIn;
      if ('failure' in answer) return unwalked('not_checked', answer.failure);
      sessions[account] = answer.session;
    }
    const result = await runner.walk({ site, sessions, ...request });
    if (!result.expired || !mayRenew) return result;
    // The session ran out, or an earlier check signed out. That is no fault of this check's.
    if (signIns.get(result.expired) === used.get(result.expired)) signIns.delete(result.expired);
    return attempt(request, false);
  }

  return (request) => attempt(request, true);
}
