import type { Verdict } from '../../shared/roll/verdict.ts';

export interface Confirmed<Attempt> {
  /** The attempt whose verdict stands. */
  decisive: Attempt;
  /** A flaky check's attempt that went the other way. */
  dissent?: Attempt;
}

/** Tries until a verdict can be trusted: one passing fault is never a failure. */
export async function confirm<Attempt extends { verdict: Verdict }>(
  attempt: (alone: boolean) => Promise<Attempt>,
): Promise<Confirmed<Attempt>> {
  const first = await attempt(false);
  if (first.verdict === 'held' || first.verdict === 'needs_person') return { decisive: first };

  const second = await attempt(true);
  const disputed =
    first.verdict !== second.verdict && [first, second].some(({ verdict }) => verdict === 'failed');
  const last = disputed ? await attempt(true) : second;

  // The earliest of its kind, since a later attempt may stumble over what that one left behind.
  const attempts = [first, second, last];
  const earliest = (verdict: Verdict) => attempts.find((one) => one.verdict === verdict);
  const dissent = last.verdict === 'held' ? (earliest('failed') ?? first) : earliest('held');
  return { decisive: earliest(last.verdict) ?? last, dissent };
}
