import { isDeepStrictEqual } from 'node:util';
import { criterionId } from '../../../shared/issue/sections.ts';
import { stepsOf, type WalkedCheck } from '../../../shared/plan/plan.ts';
import { isPositiveAssertion, type Step } from '../../../shared/plan/step.ts';
import { referencesIn } from '../../../shared/plan/values.ts';
import { sentenceOf } from '../../../shared/plan/write-sentence.ts';
import { actionsOf, expectedIn, isAssertion, namesOf, typedIn, valuesIn } from './expectations.ts';
import { isAmong, isFiller, isNumber, literalsOf, wordsOf } from './words.ts';

// A model may propose; only code decides. These are the rules by which its steps are sent back.

/** What people wrote. It is the only source of what is right. */
export interface Brief {
  criterion: string;
  /** The rest of the issue. */
  context: string;
}

/** Why steps may not run at all, even for a look. */
export function trespasses(steps: Step[], { criterion, context }: Brief): string[] {
  const allowed = referencesIn([criterion, context]);
  return referencesIn(steps).flatMap((one) =>
    (one.kind === 'secret' || one.kind === 'totp') && !allowed.some((other) => isDeepStrictEqual(one, other))
      ? `the issue doesn't name the secret ${one.name}, so steps may not use it`
      : [],
  );
}

/** Why a check would not prove its criterion, as far as its words show. */
export function flawsOf(check: WalkedCheck, brief: Brief): string[] {
  const { steps } = check;
  const criterion = brief.criterion.replace(criterionId, '');
  const literals = literalsOf(criterion);
  const used = wordsOf(steps.flatMap(valuesIn).join(' '));
  const flaws = [
    ...trespasses(stepsOf(check), brief),
    ...steps.flatMap((step, index) => bentValues(step, steps.slice(0, index), brief)),
    ...literals
      .filter((literal) => !wordsOf(literal).every((word) => isAmong(word, used)))
      .map((literal) => `the criterion says "${literal}", and no step does`),
  ];
  if (proofsIn(steps, criterion).length === 0)
    flaws.push('no assertion after an action finds anything that the criterion speaks of');
  else if (
    actionsOf(steps).length === 0 &&
    literals.length === 0 &&
    !wordsOf(criterion).some((word) => isNumber(word) && isAmong(word, used))
  )
    flaws.push(
      'it has no action, and the criterion spells out nothing to look for, so it would prove nothing',
    );
  return flaws;
}

function bentValues(step: Step, earlier: Step[], { criterion, context }: Brief): string[] {
  // What an earlier step chose, it chose before the page answered.
  const chosen = earlier
    .filter((one) => !isAssertion(one))
    .flatMap((one) => [...typedIn(one), ...('target' in one ? namesOf(one.target) : [])]);
  const known = wordsOf([criterion, context, ...chosen].join(' '));
  const strangers = wordsOf(expectedIn(step).join(' '))
    .filter((word) => !isFiller(word) || word === 'not')
    .filter((word) => !isAmong(word, known));
  if ('status' in step && (step.status ?? 0) >= 400 && !known.includes(String(step.status)))
    strangers.push(String(step.status));
  return strangers.length > 0
    ? [
        `${sentenceOf(step)}: it expects "${strangers.join(' ')}", which is in neither the issue nor what the steps entered`,
      ]
    : [];
}

/** The assertions that the check rests on. */
function proofsIn(steps: Step[], criterion: string): Step[] {
  const [firstAction] = actionsOf(steps);
  const acted = firstAction ? steps.indexOf(firstAction) : -1;
  return steps.filter((_, index) => index > acted && bearsOn(criterion, steps, index));
}

/** Whether the step is a positive assertion about the criterion, and not one that can't help holding. */
function bearsOn(criterion: string, steps: Step[], index: number): boolean {
  const step = steps[index];
  if (!step || !isPositiveAssertion(step)) return false;
  const earlier = steps.slice(0, index);
  const acted = earlier.findLastIndex((one) => !isAssertion(one) && one.do !== 'remember');
  const last = earlier[acted];
  if (step.do === 'expect_value' && last && typedIn(last).includes(step.value)) return false;

  const expected = expectedIn(step);
  const remembered = referencesIn(expected).flatMap((one) =>
    one.kind === 'remembered' ? one.name.toLowerCase() : [],
  );
  const isRemembered = (one: Step) => one.do === 'remember' && remembered.includes(one.as.toLowerCase());
  if (earlier.slice(acted + 1).some(isRemembered) && !('file' in step)) return false;
  const typed = earlier.flatMap(typedIn).filter((value) => value.trim());
  if (remembered.length > 0 || expected.some((value) => typed.some((one) => value.includes(one))))
    return true;

  const about = [
    ...expected,
    ...('target' in step ? namesOf(step.target) : []),
    ...('path' in step ? [step.path] : []),
  ];
  const spokenOf = wordsOf(criterion);
  return wordsOf(about.join(' ')).some((word) => !isFiller(word) && isAmong(word, spokenOf));
}

/** What the check rests on, with none of its actions. If that holds, it proves nothing. Undefined where it could not hold. */
export function withoutActions(check: WalkedCheck): WalkedCheck | undefined {
  const [actions, proofs] = [actionsOf(check.steps), proofsIn(check.steps, check.criterion)];
  if (actions.length === 0 || proofs.some((step) => 'file' in step)) return undefined;
  const steps = check.steps.filter((step) =>
    isAssertion(step) ? proofs.includes(step) : !actions.includes(step),
  );
  return { ...check, steps, cleanup: undefined };
}

/** The assertions that a repair has dropped or changed. Only `lost`, whose target was not found, may look elsewhere. */
export function weakened(before: Step[], after: Step[], lost: Step | undefined): string[] {
  const isKept = (old: Step, next: Step) => {
    if (old !== lost || !('target' in old) || !('target' in next) || !next.target)
      return isDeepStrictEqual(old, next);
    return isDeepStrictEqual({ ...old, target: expectedIn(old) }, { ...next, target: expectedIn(next) });
  };
  let from = 0;
  return before.filter(isAssertion).flatMap((old) => {
    const at = after.findIndex((next, index) => index >= from && isKept(old, next));
    from = Math.max(from, at + 1);
    return at < 0 ? [`${sentenceOf(old)}: an assertion may not be dropped, moved or changed`] : [];
  });
}
