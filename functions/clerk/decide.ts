import type { IssueChange } from '../../shared/forge/forge.ts';
import { type Entry, sameQuestion } from '../../shared/roll/roll.ts';
import type { Notice } from './notices.ts';

export const labels = {
  held: 'proof::held',
  failed: 'proof::failed',
  needs_person: 'proof::needs-person',
} as const;

/** More regressions than this in one roll have one cause, and get one issue. */
export const INCIDENT_SIZE = 10;

/** `verdict` answers a new shipment or new criteria. The other two are changes in production. */
export type News = 'verdict' | 'regression' | 'recovery';

export type Decision = { silent: string } | { news: News; change: IssueChange };

export function onlyLabel(label?: string): Omit<IssueChange, 'state'> {
  return {
    addLabels: label ? [label] : [],
    removeLabels: Object.values(labels).filter((other) => other !== label),
  };
}

/** What a verdict means for its issue, given what we last said there. */
export function decide(entry: Entry, { told, telling }: Pick<Notice, 'told' | 'telling'> = {}): Decision {
  const { verdict } = entry;
  if (verdict === 'not_checked') return { silent: 'it was not checked' };
  const asked = told !== undefined && told.verdict !== 'pending' && sameQuestion(told, entry);
  // An unfinished telling may have changed the issue without a word, which has to be put right.
  if (asked && !telling && told.verdict === verdict) return { silent: 'nothing has changed' };
  if (asked && !telling && entry.flaky) return { silent: 'a flaky result changes no issue' };

  // People win: what they did since our last note stands until the verdict changes or the issue ships again.
  const mayOverrule =
    (telling && !telling.onlyWords) || told?.verdict !== verdict || told.shipment !== entry.shipment;
  const state = verdict === 'held' ? 'closed' : verdict === 'failed' ? 'open' : undefined;
  const turned = asked && `${told.verdict} to ${verdict}`;
  return {
    news: turned === 'held to failed' ? 'regression' : turned === 'failed to held' ? 'recovery' : 'verdict',
    change: mayOverrule ? { state, ...onlyLabel(labels[verdict]) } : { addLabels: [], removeLabels: [] },
  };
}
