import type { SavedPlan } from '../issue/records.ts';
import type { Standing } from './records.ts';
import { sameQuestion } from './roll.ts';

/** Sorts a project's issues by how they stand. The proven ones come stalest first. */
export function sortPlans(saved: SavedPlan[], known: Standing[]) {
  const standingOf = new Map(known.map((standing) => [standing.subject, standing]));
  const sorted: Record<'pending' | 'failed' | 'needsPerson' | 'proven', SavedPlan[]> = {
    pending: [],
    failed: [],
    needsPerson: [],
    proven: [],
  };
  for (const plan of saved.filter(({ ending }) => !ending)) {
    const standing = standingOf.get(plan.subject);
    if (!standing || standing.undone || !sameQuestion(standing.last, plan)) sorted.pending.push(plan);
    else if (standing.last.verdict === 'failed') sorted.failed.push(plan);
    else if (standing.proven?.plan === plan.plan) sorted.proven.push(plan);
    else if (standing.last.verdict === 'needs_person') sorted.needsPerson.push(plan);
  }
  const age = ({ subject }: SavedPlan) => standingOf.get(subject)?.sequence ?? 0;
  sorted.proven.sort((a, b) => age(a) - age(b));
  return sorted;
}
