import type { Fields, Log } from '../../shared/function/log.ts';
import { counted } from '../../shared/input/words.ts';
import { short, verdictSchema, verdictWords } from '../../shared/roll/verdict.ts';
import type { Tell } from './acts.ts';

const wordsFor = (verdict: unknown) => verdictWords[verdictSchema.parse(verdict)].toLowerCase();

const tellings: Record<string, (fields: Fields) => string | undefined> = {
  'Event accepted': () => "checks the signature, queues the event's ids and answers",
  'Deploy examined': ({ mergeRequests, issues }) =>
    `finds ${counted(Number(issues), 'shipped issue')} in ${counted(Number(mergeRequests), 'merge request')}${issues ? ', and saves a plan for each' : ''}`,
  'Roll started': ({ commit, plans }) =>
    `sees ${short(String(commit))} live, and walks ${counted(Number(plans), 'plan')} in a real browser`,
  'Trial started': ({ commit, revision }) =>
    `tries what broke on ${short(String(commit))}, ${revision ? `at the tag address of ${revision}` : 'in production'}`,
  'Plan walked': ({ source, verdict }) => `${source}: ${wordsFor(verdict)}`,
  'Roll sealed': ({ hash }) => `seals the roll as ${short(String(hash))}`,
  'Issue told': ({ issue, state }) =>
    `${{ closed: 'closes', open: 'reopens' }[String(state)] ?? 'labels'} #${issue}, with a note`,
  'Rollback weighed': ({ outcome }) =>
    outcome === 'intended'
      ? 'finds every condition for a rollback met, and asks for the note first'
      : 'leaves traffic alone',
  'Traffic told': ({ event }) =>
    event === 'intended' ? 'posts the note and its table, so traffic may move' : undefined,
  'Traffic event': ({ event, serving }) =>
    ({
      moved: `moves all traffic back to ${serving}`,
      confirmed: 'sees that the rollback helped, and leaves traffic pinned',
      released: `releases the pin, so ${serving} is live`,
    })[String(event)] ?? `traffic: ${event}`,
  'Prose examined': ({ issue, reason }) =>
    reason ? `#${issue}: ${reason}` : `asks the model for the steps of #${issue}, and checks its answer`,
  'Fix opened': ({ issue, mergeRequest, files }) =>
    `opens !${mergeRequest} for #${issue}, with the model's edit of ${files}`,
  'Fix declined': ({ issue }) => `opens nothing for #${issue}, and says why`,
  'Fix merged': ({ mergeRequest, commit }) =>
    `finds every condition met, and merges !${mergeRequest} at ${short(String(commit))}`,
  'Fix left for a person': ({ mergeRequest }) => `leaves !${mergeRequest} for a person, with its table`,
  Alert: ({ text }) => `pages the on-call engineer: ${text}`,
};

/** Retells the functions' own log, so that the demo can say nothing that didn't happen. */
export function narrator(tell: Tell): Log {
  return (severity, message, fields = {}) => {
    const telling = tellings[message];
    const words = telling ? telling(fields) : severity !== 'INFO' && `${message}: ${JSON.stringify(fields)}`;
    if (words) tell(String(fields.function ?? 'queue'), words);
  };
}
