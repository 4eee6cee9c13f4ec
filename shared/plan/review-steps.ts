import type { Finding, Path } from '../input/problem.ts';
import { inspect } from '../input/schema.ts';
import { clip, unknown } from '../input/words.ts';
import { keyChord, keyNames } from './keys.ts';
import { readSentence, whyUnreadable } from './read-sentence.ts';
import { type Step, stepSchema } from './step.ts';
import { fillText, readReference, referencesIn } from './values.ts';

/** What is known of the site. Without one, only paths count as on it, and any account may exist. */
export interface Surroundings {
  origins?: readonly string[];
  accounts?: readonly string[];
}

export interface Review {
  problems: Finding[];
  warnings: Finding[];
}

/** What earlier steps of the check have remembered and downloaded. */
export interface Scope {
  values: Set<string>;
  files: Set<string>;
}

/** Parses steps, given as fields or as sentences. A step that can't be parsed is `undefined`. */
export function reviewSteps(
  written: unknown[],
  at: Path,
  site: Surroundings,
  review: Review,
  scope: Scope = { values: new Set(), files: new Set() },
): (Step | undefined)[] {
  return written.map((entry, index) => {
    const path = [...at, index];
    const sentence = typeof entry === 'string' ? readSentence(entry) : undefined;
    if (typeof entry === 'string' && sentence?.kind !== 'step') {
      review.problems.push({ path, message: whyUnreadable(entry) });
      return undefined;
    }
    const fields = sentence?.fields ?? entry;
    const step = inspect(stepSchema, fields, path, review.problems);
    if (step) {
      for (const message of faultsOf(step, site, scope)) review.problems.push({ path, message });
      review.warnings.push(...doubtsAbout(step).map((message) => ({ path, message })));
    }
    // Even a broken step defines its name, so that one slip isn't reported again at each use.
    if (fields instanceof Object && 'as' in fields) {
      if (step?.do !== 'download') scope.values.add(String(fields.as).toLowerCase());
      if (step?.do !== 'remember') scope.files.add(String(fields.as).toLowerCase());
    }
    return step;
  });
}

function faultsOf(step: Step, site: Surroundings, { values, files }: Scope): string[] {
  const faults: string[] = [];
  for (const reference of referencesIn(step)) {
    if (reference.kind === 'remembered' && !values.has(reference.name.toLowerCase())) {
      const known = [...values, 'unique', 'today'];
      faults.push(
        `[[${reference.name}]] is never remembered before this step: ${unknown('value', reference.name, known)}`,
      );
    }
  }
  if ('file' in step && !files.has(step.file.toLowerCase())) {
    faults.push(
      `nothing is downloaded under that name before this step: ${unknown('file', step.file, files)}`,
    );
  }
  if (step.do === 'remember' && readReference(step.as).kind !== 'remembered') {
    faults.push(`"${step.as}" is the name of a built-in value; choose another`);
  }
  if ('path' in step && !staysOnSite(step.path, site.origins ?? [])) {
    faults.push(
      `"${clip(step.path, 80)}" is off the site; write a path such as /rooms, or add its origin to origins in proof.yml`,
    );
  }
  if (
    step.do === 'sign_in' &&
    site.accounts &&
    !site.accounts.some((name) => sameAccount(name, step.account))
  ) {
    faults.push(`${unknown('account', step.account, site.accounts)} (accounts are set in proof.yml)`);
  }
  if (step.do === 'press' && !keyChord(step.key)) faults.push(unknown('key', step.key, keyNames));
  return faults;
}

function sameAccount(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** Asks the URL parser, as the browser will: `//host` and `/\host` only look like paths. */
function staysOnSite(path: string, origins: readonly string[]): boolean {
  const here = 'https://site.invalid';
  const url = URL.parse(
    fillText(path, () => 'value'),
    here,
  );
  return url !== null && /^https?:$/.test(url.protocol) && [here, ...origins].includes(url.origin);
}

const month =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const day = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const perishable = new RegExp(
  String.raw`\b(?:\d{4}[-/]\d\d[-/]\d\d|\d{1,2}[/.]\d{1,2}[/.]\d{4}|${day} ${month}|${month} ${day}|today|tonight|tomorrow|yesterday)(?:\b|(?=T\d))`,
  'i',
);

function doubtsAbout(step: Step): string[] {
  const doubts: string[] = [];
  const [date] =
    perishable.exec(fillText(JSON.stringify({ ...step, note: '', as: '', file: '' }), () => '')) ?? [];
  if (date)
    doubts.push(`"${date}" won't replay on another day; use [[today]], [[today+3]] or a remembered value`);
  if (writtenPassword(step))
    doubts.push('a password written here is stored with the plan; use [[secret.NAME]]');
  return doubts;
}

/** A password that the step spells out, going by the name of its field. */
export function writtenPassword(step: Step): string | undefined {
  if (step.do !== 'fill' || referencesIn(step.value).length > 0) return undefined;
  return /pass(word|phrase|code|wd)/i.test(JSON.stringify(step.target)) ? step.value : undefined;
}
