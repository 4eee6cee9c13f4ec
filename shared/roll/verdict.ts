import * as z from 'zod';

/** Worst first. */
export const verdictSchema = z.enum(['failed', 'not_checked', 'needs_person', 'held']);
export type Verdict = z.infer<typeof verdictSchema>;

export const verdictWords: Record<Verdict, string> = {
  held: 'Held',
  failed: 'Failed',
  needs_person: 'Needs a person',
  not_checked: 'Not checked',
};

/** The verdict of a whole, from its parts'. With no parts, nothing has been shown. */
export function worstOf(parts: { verdict: Verdict }[]): Verdict {
  return (
    verdictSchema.options.find((verdict) => parts.some((part) => part.verdict === verdict)) ?? 'needs_person'
  );
}

export function worstFirst<T extends { verdict: Verdict }>(parts: T[]): T[] {
  return verdictSchema.options.flatMap((verdict) => parts.filter((part) => part.verdict === verdict));
}

/** Such as "1 failed, 2 held". */
export function tallyOf(plans: { verdict: Verdict }[]): string {
  const counts = verdictSchema.options.flatMap((verdict) => {
    const { length } = plans.filter((plan) => plan.verdict === verdict);
    const words =
      verdict === 'needs_person' && length > 1 ? 'need a person' : verdictWords[verdict].toLowerCase();
    return length > 0 ? `${length} ${words}` : [];
  });
  return counts.join(', ') || 'No plans';
}

/** Whether two commit ids, whole or abbreviated, name one commit. */
export function sameCommit(one: string, other: string): boolean {
  const length = Math.min(one.length, other.length);
  return length >= 7 && one.slice(0, length).toLowerCase() === other.slice(0, length).toLowerCase();
}

export function short(hash: string): string {
  return hash.slice(0, 8);
}
