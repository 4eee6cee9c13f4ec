import * as z from 'zod';
import { siteSchema as site } from '../config/config.ts';
import { walkedCheckSchema } from '../plan/plan.ts';
import { stepSchema } from '../plan/step.ts';
import { attemptFacts, stepFacts } from '../roll/roll.ts';

const png = z.string();

/** A signed-in account. It lives in memory for one roll, and is never stored. */
const session = z.object({
  cookies: z.array(
    z.looseObject({
      name: z.string(),
      value: z.string(),
      domain: z.string(),
      path: z.string(),
      expires: z.number(),
      httpOnly: z.boolean(),
      secure: z.boolean(),
      sameSite: z.enum(['Strict', 'Lax', 'None']),
    }),
  ),
  origins: z.array(
    z.looseObject({
      origin: z.string(),
      localStorage: z.array(z.object({ name: z.string(), value: z.string() })),
    }),
  ),
  tabStorage: z.array(z.tuple([z.string(), z.string()])),
  /** The page on which a signed-in visitor starts. */
  landing: z.string(),
  /** Those of the account's closing assertions that hold there for as long as the session does. */
  witnesses: z.array(stepSchema),
});

/** `frame` is an index into the attempt's frames, so that an unchanged one travels once. */
const walkedSteps = z.array(stepFacts.extend({ frame: z.int().nullable() }));

const outlineNode = z.object({
  depth: z.int(),
  role: z.string(),
  name: z.string(),
  details: z.array(z.string()),
});

const outline = z.object({ url: z.string(), title: z.string(), nodes: z.array(outlineNode) });

const attempt = attemptFacts.extend({
  steps: walkedSteps,
  cleanup: walkedSteps,
  frames: z.array(png),
  /** The account whose session the site no longer took. */
  expired: z.string().optional(),
  /** It stopped at a target that is not on the page. */
  missing: z.boolean().optional(),
  /** The page on which the steps ended, if that was asked for. */
  outline: outline.optional(),
});

const failure = z.object({ failure: z.string() });

/** Everything that the runner can be asked, with its answer. */
export const runnerCalls = {
  walk: {
    request: z.object({
      site,
      check: walkedCheckSchema,
      sessions: z.record(z.string(), session),
      outline: z.boolean().optional(),
    }),
    answer: attempt,
  },
  signIn: {
    request: z.object({ site, account: z.string() }),
    answer: z.union([z.object({ session }), failure]),
  },
  outline: {
    request: z.object({ site, address: z.string(), account: z.string().optional() }),
    answer: z.union([outline, failure]),
  },
  readCommit: {
    request: z.object({ site }),
    /** `caching` quotes the headers of an answer that may have come from a cache. */
    answer: z.object({ commit: z.string().optional(), said: z.string(), caching: z.string().optional() }),
  },
  compare: {
    request: z.object({ before: png, after: png }),
    answer: z.object({ changed: z.number(), overlay: png.optional() }),
  },
};

export type CallName = keyof typeof runnerCalls;
export type RequestOf<Name extends CallName> = z.infer<(typeof runnerCalls)[Name]['request']>;
export type AnswerOf<Name extends CallName> = z.infer<(typeof runnerCalls)[Name]['answer']>;

export type Runner = { [Name in CallName]: (request: RequestOf<Name>) => Promise<AnswerOf<Name>> };

export type Attempt = z.infer<typeof attempt>;
export type Session = z.infer<typeof session>;
export type Outline = z.infer<typeof outline>;
export type OutlineNode = z.infer<typeof outlineNode>;

/** An attempt that never got as far as a step. */
export function unwalked(verdict: Attempt['verdict'], reason: string): Attempt {
  return { verdict, reason, steps: [], cleanup: [], frames: [], consoleErrors: [], failedRequests: [] };
}
