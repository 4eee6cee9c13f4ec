import { BadInput, type Finding } from '../input/problem.ts';
import { type Check, limits } from '../plan/plan.ts';
import { readSentence } from '../plan/read-sentence.ts';
import { refused, reviewCheck, type Validation, validatePlan } from '../plan/review-plan.ts';
import type { Review, Surroundings } from '../plan/review-steps.ts';
import { textRules } from '../plan/text-rules.ts';
import { type Criterion, findCriteria, looksLikeStep, spellings } from './criteria.ts';
import { type Line, linesOf } from './lines.ts';
import { criterionId } from './sections.ts';

const MAX_CHARACTERS = 1024 * 1024;
export const IN_PROSE = 'It is written in prose, with no steps under it for a browser to follow';
const UNNAMED = 'The steps in the proof fence';

/** Reads an issue's description as a plan, with one check for each criterion. */
export function validateIssue(description: string, site: Surroundings): Validation {
  if (description.length > MAX_CHARACTERS) return refused('line 1', 'an issue may be 1 MB at most');
  try {
    return validateLines(linesOf(description.replace(/^\ufeff/, '')), site);
  } catch (error) {
    if (error instanceof BadInput) return refused('line 1', error.message);
    throw error;
  }
}

function validateLines(lines: Line[], site: Surroundings): Validation {
  const criteria = findCriteria(lines);
  const tooMany = (count: number) =>
    refused(
      `line ${criteria[limits.checks]?.line ?? 1}`,
      `has ${count} criteria; the limit is ${limits.checks} checks`,
    );
  if (criteria.length > limits.checks) return tooMany(criteria.length);

  const written = lines.filter(({ kind }) => kind === 'proof');
  const surplus = written[limits.checks];
  if (surplus)
    return refused(
      `line ${surplus.number}`,
      `has ${written.length} proof fences; the limit is ${limits.checks} checks`,
    );
  if (Buffer.byteLength(written.map(({ text }) => text).join('')) > limits.planBytes)
    return refused(`line ${written[0]?.number}`, 'its proof fences may be 256 KB at most in all');
  const fences = written.map((fence) => ({
    fence,
    ...validatePlan(fence.text, UNNAMED, site, fence.number),
  }));
  const fenced = fences.flatMap(({ fence, plan }) => (plan?.checks ?? []).map((check) => ({ fence, check })));
  if (fenced.length > limits.checks) return tooMany(fenced.length);
  const spoken = criteria.map((criterion) => ({ criterion, ...readSteps(criterion, site) }));

  const unclaimed = new Set(fenced);
  const checks = spoken.flatMap(({ criterion, plan }): Check[] => {
    if (plan) return plan.checks;
    const own = [...unclaimed].filter(({ fence, check }) =>
      answers(check, fence, criterion, criteria.length),
    );
    for (const one of own) unclaimed.delete(one);
    if (own.length === 0) return [{ criterion: inFull(criterion), needs_person: IN_PROSE }];
    return own.map(({ check }) =>
      check.criterion === UNNAMED ? { ...check, criterion: criterion.text } : check,
    );
  });
  checks.push(...[...unclaimed].map(({ check }) => check));
  if (checks.length > limits.checks) return tooMany(checks.length);
  if (Buffer.byteLength(JSON.stringify(checks)) > limits.planBytes)
    return refused('line 1', 'its plan is over the limit of 256 KB');

  const parts = [...spoken, ...fences];
  const problems = parts.flatMap((part) => part.problems);
  const title =
    fences[0]?.plan?.title ?? lines.find(({ level }) => level === 1 && lines[0]?.level === 1)?.text;
  return {
    problems,
    warnings: parts.flatMap((part) => part.warnings),
    ...(problems.length === 0 && { plan: { ...(title && { title }), checks } }),
  };
}

/** A fenced check stands for a criterion only if it says so. A guess could close an issue unproven. */
function answers(check: Check, fence: Line, criterion: Criterion, criteriaCount: number): boolean {
  if (check.criterion === UNNAMED) return criterion.under.includes(fence) || criteriaCount === 1;
  const bare = (text: string) => text.replace(criterionId, '').replace(/[.:]$/, '');
  return (
    (fence.depth > 0 && criterion.under.includes(fence)) ||
    textRules().equals(bare(check.criterion), bare(criterion.text))
  );
}

function inFull({ text, under }: Criterion): string {
  const details = under.filter((line) => line.kind !== 'proof' && line.text).map((line) => line.text);
  return details.length > 0 ? `${text.replace(/[:.]$/, '')}: ${details.join('; ')}` : text;
}

/** The check that the sentences under a criterion spell. If one line is a step, all must be. */
function readSteps(criterion: Criterion, site: Surroundings): Validation {
  const lines = criterion.under.filter(
    ({ kind, text }) => kind !== 'proof' && text && !/^steps:?$/i.test(text),
  );
  if (lines.length > 2 * limits.steps)
    return refused(
      `line ${criterion.line}`,
      `has ${lines.length} lines under it; the limit is ${limits.steps} steps`,
    );
  if (!lines.some(looksLikeStep)) return { problems: [], warnings: [] };

  const written = { steps: [] as unknown[], cleanup: [] as unknown[] };
  const places = new Map<string, number>();
  const options = {};
  for (const line of lines) {
    const sentence = spellings(line).map(readSentence).find(Boolean);
    if (sentence?.kind === 'option') {
      Object.assign(options, sentence.fields);
      places.set(Object.keys(sentence.fields).join(), line.number);
    } else {
      const list = sentence?.kind === 'cleanup' ? 'cleanup' : 'steps';
      places.set(`${list},${written[list].length}`, line.number);
      written[list].push(sentence?.fields ?? line.text);
    }
  }

  const review: Review = { problems: [], warnings: [] };
  const check = reviewCheck({ criterion: criterion.text, ...options, ...written }, [], site, review);
  const place = ({ path, message }: Finding) => ({
    at: `line ${places.get(path.slice(0, 2).join()) ?? criterion.line}`,
    message,
  });
  return {
    problems: review.problems.map(place),
    warnings: review.warnings.map(place),
    plan: { checks: check ? [check] : [] },
  };
}
