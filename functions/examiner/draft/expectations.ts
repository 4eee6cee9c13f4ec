import type { Step } from '../../../shared/plan/step.ts';
import type { Target } from '../../../shared/plan/target.ts';

export function isAssertion({ do: verb }: Step): boolean {
  return verb.startsWith('expect_') || verb === 'file_contains' || verb === 'calendar_event';
}

/** What a visitor does. Opening the first page is not among it. */
export function actionsOf(steps: Step[]): Step[] {
  const start = steps.findIndex(({ do: verb }) => verb !== 'goto' && verb !== 'sign_in');
  const [opening, rest] = [steps.slice(0, Math.max(start, 0)), steps.slice(Math.max(start, 0))];
  const actions = rest.filter((step) => !isAssertion(step) && step.do !== 'remember');
  return actions.length > 0 ? actions : opening.filter((step) => step.do === 'sign_in');
}

/** The words by which a visitor would know the target. */
export function namesOf(target: Target | undefined): string[] {
  if (!target) return [];
  const { name, label, text, placeholder, has_text, within } = target;
  return [
    ...[name, label, text, placeholder, has_text].filter((words) => words !== undefined),
    ...namesOf(within),
  ];
}

function leavesOf(data: unknown): string[] {
  if (data instanceof Object) return Object.values(data).flatMap(leavesOf);
  return typeof data === 'string' || typeof data === 'number' ? [String(data)] : [];
}

/** The values that an assertion says are right, as against where it looks for them. */
export function expectedIn(step: Step): string[] {
  switch (step.do) {
    case 'expect_visible':
    case 'expect_hidden':
      return namesOf({ ...step.target, within: undefined });
    case 'expect_text':
    case 'expect_no_text':
    case 'file_contains':
      return [step.text];
    case 'expect_value':
      return [step.value];
    case 'expect_count':
      return step.count > 1 ? [String(step.count)] : [];
    case 'expect_url':
      return [step.contains];
    case 'expect_response':
      return leavesOf([step.headers, step.json]);
    case 'calendar_event':
      return leavesOf([step.starts, step.ends, step.summary]);
    default:
      return [];
  }
}

/** What a step enters into a page. */
export function typedIn(step: Step): string[] {
  if (step.do === 'fill') return [step.value];
  if (step.do === 'upload') return [step.name, step.text];
  return step.do === 'select' ? [step.option] : [];
}

/** Every value of a step that could stand for something in the criterion. */
export function valuesIn({ do: _, note: __, ...fields }: Step): string[] {
  return leavesOf({ ...fields, as: undefined, file: undefined });
}
