import * as z from 'zod';
import { COLON_IN_SENTENCE } from '../input/problem.ts';
import { oneOf, strict, text, timeZone } from '../input/schema.ts';
import { unknown } from '../input/words.ts';
import { targetSchema as target } from './target.ts';

export const DEFAULT_TIMEOUT_MS = 5000;
export const MAX_TIMEOUT_MS = 120_000;
export const timeoutSchema = z.int().min(1).max(MAX_TIMEOUT_MS);

const status = z.int().min(100).max(599).optional();
const name = z.string().regex(/^[\p{L}_][\p{L}\p{N}_-]*$/u, 'must be one word of letters, digits, _ or -');

function step<Verb extends string, Shape extends z.ZodRawShape>(verb: Verb, shape: Shape) {
  return strict({
    do: z.literal(verb),
    ...shape,
    note: text.optional(),
    timeout_ms: timeoutSchema.optional(),
  });
}

const schemas = [
  step('goto', { path: text, status }),
  step('click', { target, dialog: oneOf('answer', ['accept', 'dismiss']).optional() }),
  step('hover', { target }),
  step('fill', { target, value: z.string() }),
  step('select', { target, option: text }),
  step('tick', { target }),
  step('untick', { target }),
  step('press', { key: z.string().min(1, 'must not be empty'), target: target.optional() }),
  step('upload', { target, name: text, text: z.string() }),
  step('reload', {}),
  step('back', {}),
  step('sign_in', { account: text }),
  step('remember', { target, as: name }),
  step('download', { target, as: name }),
  step('expect_text', { text, target: target.optional(), reload: z.boolean().optional() }),
  step('expect_no_text', { text, target: target.optional() }),
  step('expect_visible', { target }),
  step('expect_hidden', { target }),
  step('expect_value', { target, value: z.string() }),
  step('expect_count', { target, count: z.int().min(0) }),
  step('expect_state', { target, state: oneOf('state', ['checked', 'unchecked', 'enabled', 'disabled']) }),
  step('expect_url', { contains: text }),
  step('expect_response', {
    path: text,
    status,
    headers: z.record(z.string(), z.string()).optional(),
    json: z.json().optional(),
  }),
  step('file_contains', { file: name, text }),
  step('calendar_event', {
    file: name,
    starts: text,
    time_zone: timeZone,
    ends: text.optional(),
    summary: text.optional(),
  }),
] as const;

export const verbs = schemas.map((schema) => schema.shape.do.value);
const verb = oneOf('step', verbs as [Verb, ...Verb[]]);

export const stepSchema = z.discriminatedUnion('do', schemas, {
  error: ({ code, input }) => {
    if (code !== 'invalid_union') return 'must be a step, such as { do: goto, path: / }, or its sentence';
    const written = input instanceof Object && 'do' in input ? input.do : undefined;
    if (written != null) return verb.safeParse(written).error?.issues[0]?.message;
    const keys = Object.keys(input ?? {});
    if (/^\S+ .*["“(]/.test(keys[0] ?? '')) return COLON_IN_SENTENCE;
    const misspelt = keys.find((key) => /^(Do|DO)$/.test(key));
    return misspelt ? unknown('field', misspelt, ['do']) : 'is missing';
  },
});

export type Step = z.infer<(typeof schemas)[number]>;
export type Verb = Step['do'];
export type StepOf<V extends Verb> = Extract<Step, { do: V }>;

/** Fields that hold numbers or booleans, for readers of YAML. */
export const typedStepKeys = ['status', 'count', 'nth', 'timeout_ms', 'reload', 'json'];

/** Whether the step can only pass because something is there. */
export function isPositiveAssertion(step: Step): boolean {
  if (step.do === 'expect_count') return step.count > 0;
  if (step.do === 'expect_no_text' || step.do === 'expect_hidden') return false;
  return step.do.startsWith('expect_') || step.do === 'file_contains' || step.do === 'calendar_event';
}
