import * as z from 'zod';
import { oneOf, strict, text, timeZone } from '../input/schema.ts';
import { type Step, stepSchema } from './step.ts';

export const limits = { checks: 50, steps: 100, planBytes: 256 * 1024 };

export const checkOptions = {
  time_zone: timeZone.optional(),
  locale: z
    .string()
    .regex(/^[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|\d{3}))?$/i, 'must be a language tag, such as en-US')
    .optional(),
  viewport: oneOf('viewport', ['desktop', 'phone']).optional(),
};

/** Set by us alone, with what the model was shown. */
const by_model = z.enum(['from public pages', 'from private pages']).optional();

export const walkedCheckSchema = strict({
  criterion: text,
  by_model,
  ...checkOptions,
  steps: z.array(stepSchema),
  cleanup: z.array(stepSchema).optional(),
});

export const checkSchema = z.union([
  walkedCheckSchema,
  strict({ criterion: text, by_model, needs_person: text }),
]);

export const planSchema = strict({
  title: text.optional(),
  checks: z.array(checkSchema),
});

/** A check that a browser can walk. */
export type WalkedCheck = z.infer<typeof walkedCheckSchema>;
export type Plan = z.infer<typeof planSchema>;
export type Check = Plan['checks'][number];

export function stepsOf(check: Check): Step[] {
  return 'steps' in check ? [...check.steps, ...(check.cleanup ?? [])] : [];
}

export function accountsOf(check: Check): string[] {
  return [...new Set(stepsOf(check).flatMap((step) => (step.do === 'sign_in' ? [step.account] : [])))];
}
