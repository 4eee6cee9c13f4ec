import * as z from 'zod';
import type { Path, Problem } from '../input/problem.ts';
import { inspect, strict, text } from '../input/schema.ts';
import { readYaml } from '../input/yaml.ts';
import { type Check, checkOptions, limits, type Plan } from './plan.ts';
import { type Review, reviewSteps, type Surroundings } from './review-steps.ts';
import { isPositiveAssertion, typedStepKeys } from './step.ts';

/** The outcome of reading a plan or an issue. There is a plan exactly when there is no problem. */
export interface Validation {
  problems: Problem[];
  warnings: Problem[];
  plan?: Plan;
}

const list = z.array(z.unknown());
const planOutline = strict({ title: text.optional(), checks: list });
const checkOutline = strict({
  criterion: text,
  needs_person: text.optional(),
  ...checkOptions,
  steps: list.optional(),
  cleanup: list.optional(),
});

export function refused(at: string, message: string): Validation {
  return { problems: [{ at, message }], warnings: [] };
}

/** Reads a plan in JSON or YAML. `name` is the criterion of a bare list of steps. */
export function validatePlan(source: string, name: string, site: Surroundings, firstLine = 1): Validation {
  if (Buffer.byteLength(source) > limits.planBytes)
    return refused(`line ${firstLine}`, 'a plan may be 256 KB at most');
  const reading = readYaml(source, { typedKeys: typedStepKeys, firstLine });
  if ('problems' in reading) return { problems: reading.problems, warnings: [] };

  const review: Review = { problems: [], warnings: [] };
  const bare = Array.isArray(reading.data);
  const plan = reviewPlan(
    bare ? { checks: [{ criterion: name, steps: reading.data }] } : reading.data,
    site,
    review,
  );
  const place = ({ path, message }: Review['problems'][number]) =>
    reading.place({ path: bare ? path.slice(3) : path, message });
  const problems = review.problems.map(place);
  return { problems, warnings: review.warnings.map(place), ...(problems.length === 0 && { plan }) };
}

function reviewPlan(data: unknown, site: Surroundings, review: Review): Plan {
  if (!(data instanceof Object)) {
    review.problems.push({ path: [], message: 'a plan is a list of steps, or has a list under "checks"' });
    return { checks: [] };
  }
  const outline = inspect(planOutline, data, [], review.problems);
  const written = listUnder(data, 'checks');
  if (written.length > limits.checks) {
    review.problems.push({
      path: ['checks'],
      message: `has ${written.length} checks; the limit is ${limits.checks}`,
    });
    return { checks: [] };
  }
  const checks = written.flatMap((check, index) => reviewCheck(check, ['checks', index], site, review) ?? []);
  return { ...outline, checks };
}

/** Looks at the steps even when the check around them is broken, so that one pass lists everything. */
export function reviewCheck(data: unknown, at: Path, site: Surroundings, review: Review): Check | undefined {
  const refuse = (message: string, ...path: Path) =>
    void review.problems.push({ path: [...at, ...path], message });
  const outline = inspect(checkOutline, data, at, review.problems);
  if (outline?.needs_person) {
    if (outline.steps?.length || outline.cleanup?.length)
      return refuse('has both steps and needs_person; keep one');
    return { criterion: outline.criterion, needs_person: outline.needs_person };
  }

  const written = { steps: listUnder(data, 'steps'), cleanup: listUnder(data, 'cleanup') };
  for (const [key, { length }] of Object.entries(written)) {
    if (length > limits.steps) return refuse(`has ${length} steps; the limit is ${limits.steps}`, key);
  }
  const scope = { values: new Set<string>(), files: new Set<string>() };
  const steps = reviewSteps(written.steps, [...at, 'steps'], site, review, scope);
  const cleanup = reviewSteps(written.cleanup, [...at, 'cleanup'], site, review, scope);
  if (!outline && steps.length === 0) return undefined;
  if (steps.every((step) => step && !isPositiveAssertion(step))) {
    return refuse('has no positive assertion, so it would prove nothing; add a step such as See "Booked"');
  }
  if (!outline) return undefined;
  const { needs_person: _, steps: _steps, cleanup: _cleanup, ...options } = outline;
  return {
    ...options,
    steps: steps.filter((step) => step !== undefined),
    ...(cleanup.length > 0 && { cleanup: cleanup.filter((step) => step !== undefined) }),
  };
}

function listUnder(data: unknown, key: string): unknown[] {
  const value: unknown = data instanceof Object && Reflect.get(data, key);
  return Array.isArray(value) ? value : [];
}
