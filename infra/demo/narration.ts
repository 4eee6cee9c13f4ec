import type { Fields, Log } from '../../shared/function/log.ts';
import { short, verdictSchema, verdictWords } from '../../shared/roll/verdict.ts';

const wordsFor = (verdict: unknown) => verdictWords[verdictSchema.parse(verdict)].toLowerCase();

const tellings: Record<string, (fields: Fields) => string> = {
  'Event accepted': () => "checks the signature, queues the deploy's id and answers",
  'Deploy examined': ({ mergeRequests, issues }) =>
    `finds ${issues} shipped issues in ${mergeRequests} merge requests, and saves a plan for each`,
  'Roll started': ({ commit, plans }) =>
    `sees ${short(String(commit))} live, and walks ${plans} plans in a real browser`,
  'Plan walked': ({ source, verdict }) => `${source}: ${wordsFor(verdict)}`,
  'Roll sealed': ({ hash }) => `seals the roll as ${short(String(hash))}`,
  'Issue told': ({ issue, state }) =>
    `${{ closed: 'closes', open: 'reopens' }[String(state)] ?? 'labels'} #${issue}, with a note`,
};

/** Retells the functions' own log, so that the demo can say nothing that didn't happen. */
export function narrator(tell: (who: string, what: string) => void): Log {
  return (severity, message, fields = {}) => {
    const words = severity === 'INFO' ? tellings[message]?.(fields) : `${message}: ${JSON.stringify(fields)}`;
    if (words) tell(String(fields.function ?? 'queue'), words);
  };
}
