import * as z from 'zod';
import { setupSchema } from './plan.ts';

const failureKinds = [
  'runtime_version',
  'missing_package',
  'missing_system_package',
  'missing_build_step',
  'missing_service',
  'missing_variable',
  'app_bug',
  'transient',
  'unknown',
] as const;

const diagnosisSchema = z.object({
  kind: z.enum(failureKinds),
  evidence: z.object({ line: z.int(), text: z.string() }),
  variables: z.array(z.string()),
});

const attemptSchema = z.object({
  setup: setupSchema,
  /** What the runtime itself said. */
  realVersion: z.string().optional(),
  steps: z.array(z.enum(['ok', 'failed', 'not run'])),
  diagnosis: diagnosisSchema.optional(),
  fix: z.object({ what: z.string(), why: z.string(), byModel: z.boolean() }).optional(),
});

const endingSchema = z.object({
  verdict: z.enum(['as_documented', 'undocumented', 'with_fixes', 'needs_person']),
  reason: z.string(),
  disproved: z.array(z.object({ source: z.string(), why: z.string() })),
});

/** A setup on trial: what was tried so far, what is tried next, and how it ended. */
export const trialSchema = z.object({
  setup: setupSchema,
  attempts: z.array(attemptSchema),
  /** How many of them came before a person's last `retry`, and so don't count towards the limit. */
  earlier: z.int().optional(),
  ending: endingSchema.optional(),
});

export type Diagnosis = z.infer<typeof diagnosisSchema>;
export type Attempt = z.infer<typeof attemptSchema>;
export type Ending = z.infer<typeof endingSchema>;
export type Trial = z.infer<typeof trialSchema>;

export const verdictWords: Record<Ending['verdict'], string> = {
  as_documented: 'Runs as documented',
  undocumented: "Runs, but the README doesn't document these steps",
  with_fixes: 'Runs with fixes',
  needs_person: 'Needs a human',
};
