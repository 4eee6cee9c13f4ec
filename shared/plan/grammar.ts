import type { Verb } from './step.ts';

/**
 * Every step's sentence. One table serves writing and reading, so the two can't drift apart.
 * {field} is a slot, and a|b are words with one meaning. `say` is what we write; `also` is read too.
 * A clause appears when the step has its field, in any order.
 */
export interface Form {
  say: string;
  also?: string[];
  clauses?: string[];
}

export const forms: Record<Verb, Form> = {
  goto: { say: 'Open|Visit {path}', also: ['Go to {path}'], clauses: ['expecting|with status {status}'] },
  click: { say: 'Click|Tap {target}', also: ['Click|Tap on {target}'], clauses: ['and {dialog} the dialog'] },
  hover: { say: 'Hover over|on {target}', also: ['Hover {target}'] },
  fill: {
    say: 'Fill {target} with {value}',
    also: ['Fill in {target} with {value}', 'Type|Enter {value} into|in {target}'],
  },
  select: { say: 'Select|Choose {option} in|from {target}' },
  tick: { say: 'Tick {target}' },
  untick: { say: 'Untick {target}' },
  press: { say: 'Press {key}', clauses: ['in|on {target}'] },
  upload: { say: 'Upload {name} containing {text} to {target}' },
  reload: { say: 'Reload', also: ['Reload the page'] },
  back: { say: 'Go back', also: ['Back'] },
  sign_in: { say: 'Sign|Log in as {account}' },
  remember: { say: 'Remember {target} as {as}' },
  download: { say: 'Download {target} as {as}' },
  expect_text: { say: 'See {text}', clauses: ['in|within {target}', 'reloading until it shows {reload}'] },
  expect_no_text: {
    say: "Don't|Dont see {text}",
    also: ['Do not see {text}'],
    clauses: ['in|within {target}'],
  },
  expect_visible: { say: 'See {target}' },
  expect_hidden: { say: "Don't|Dont see {target}", also: ['Do not see {target}'] },
  expect_value: { say: 'See value {value} in {target}' },
  expect_count: { say: 'Count {count} of {target}' },
  expect_state: { say: 'See that {target} is {state}' },
  expect_url: { say: 'See address|URL containing {contains}' },
  expect_response: {
    say: 'Request {path}',
    clauses: ['expecting|with status {status}', 'with headers {headers}', 'with JSON {json}'],
  },
  file_contains: { say: 'See {text} in file {file}' },
  calendar_event: {
    say: 'See an event in file {file} starting {starts} in {time_zone}',
    clauses: ['ending {ends}', 'titled {summary}'],
  },
};

export const commonClauses = ['waiting up to {timeout_ms} ms', '(note: {note})'];

/** Sentences that set a check's options. */
export const optionForms = ['On a {viewport}', 'In time zone {time_zone}', 'In locale {locale}'];

export const cleanupPrefix = 'Afterwards: ';
export const cleanupPattern = /^\s*(?:(?:afterwards?|finally)\b\s*[:,]?|clean[ -]?up\s*[:,])\s*/i;

/** How a slot is written. `flag` has no words of its own: its clause says it all. */
export type SlotKind = 'target' | 'path' | 'word' | 'choice' | 'number' | 'json' | 'flag' | 'text';

const slotKinds: Record<string, SlotKind> = {
  target: 'target',
  path: 'path',
  key: 'word',
  as: 'word',
  file: 'word',
  account: 'word',
  time_zone: 'word',
  locale: 'word',
  dialog: 'choice',
  state: 'choice',
  viewport: 'choice',
  status: 'number',
  count: 'number',
  timeout_ms: 'number',
  headers: 'json',
  json: 'json',
  reload: 'flag',
};

export function slotKind(field: string): SlotKind {
  return slotKinds[field] ?? 'text';
}

export function fieldOf(part: string): string | undefined {
  return /\{(\w+)\}/.exec(part)?.[1];
}
