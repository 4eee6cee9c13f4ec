import * as z from 'zod';
import { type Blobs, blobName } from '../blobs/blobs.ts';
import { readDocument } from '../blobs/documents.ts';
import { verdictSchema } from './verdict.ts';

export const stepFacts = z.object({
  sentence: z.string(),
  ok: z.boolean(),
  /** Where the step's target is in the frame, as shares of its width and height. */
  target: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }).optional(),
  dialogs: z.array(z.string()).optional(),
});

export const attemptFacts = z.object({
  verdict: verdictSchema,
  reason: z.string().optional(),
  mismatch: z.object({ expected: z.string(), found: z.string() }).optional(),
  /** It stopped only because a control could not be found, as after a rename. */
  unfound: z.boolean().optional(),
  /** The page on which the steps ended. */
  address: z.string().optional(),
  consoleErrors: z.array(z.string()),
  failedRequests: z.array(z.string()),
});

const keptStep = stepFacts.extend({
  frame: blobName.nullable(),
  /** The share of pixels that differ from `before`, the frame when the plan last held. */
  changed: z.number().optional(),
  before: blobName.optional(),
  overlay: blobName.optional(),
});

const keptAttempt = attemptFacts.extend({ steps: z.array(keptStep), cleanup: z.array(keptStep) });

const checkResult = keptAttempt.extend({
  criterion: z.string(),
  flaky: z.boolean(),
  /** A flaky check's attempt that went the other way. */
  dissent: keptAttempt.optional(),
  /** It saw only what any visitor of the site can see. */
  signedOut: z.boolean(),
  /** All of its sentences, if a model wrote them. */
  script: z.array(z.string()).optional(),
});

export const planResultSchema = z.object({
  checks: z.array(checkResult),
  /** Why a plan that held is not replayed. */
  unrepeatable: z.string().optional(),
});

/** What a roll is asked to walk. */
export const jobSchema = z.object({
  /** Names the issue or file across rolls. */
  subject: z.string(),
  source: z.string(),
  title: z.string(),
  plan: blobName,
  issue: z.int().optional(),
  /** The deploy or comment that asked for this issue's verdict. */
  shipment: z.string().optional(),
  /** Which lines of the issue can't be read, or why it has no checks. */
  obstacles: z.array(z.string()).optional(),
  /** Why a model has yet to write some of its steps. Until it has, the plan is not checked. */
  unready: z.string().optional(),
});

export const entrySchema = jobSchema.extend({
  verdict: verdictSchema,
  flaky: z.boolean(),
  /** It held, and then didn't when run again, so it stays off the light table. */
  once: z.boolean().optional(),
  /** Time in the browser, and the size of the frames that were not stored already. */
  footprint: z.object({ ms: z.int(), bytes: z.int() }).optional(),
  result: blobName,
});

/** A trial asks a question for a rollback, and changes no issue. A roll made while traffic is pinned closes none. */
export const purposeSchema = z.enum(['trial', 'pinned']);

/** A sealed roll. Its hash covers the roll before it, each plan, each result and, through them, each frame. */
export const rollSchema = z.object({
  project: z.string(),
  id: z.string(),
  sequence: z.int(),
  previous: z.string().nullable(),
  url: z.string(),
  commit: z.string().nullable(),
  purpose: purposeSchema.optional(),
  startedAt: z.string(),
  sealedAt: z.string(),
  entries: z.array(entrySchema),
});

export type KeptStep = z.infer<typeof keptStep>;
export type KeptAttempt = z.infer<typeof keptAttempt>;
export type CheckResult = z.infer<typeof checkResult>;
export type PlanResult = z.infer<typeof planResultSchema>;
export type Job = z.infer<typeof jobSchema>;
export type Entry = z.infer<typeof entrySchema>;
export type Cost = NonNullable<Entry['footprint']>;
export type Roll = z.infer<typeof rollSchema> & { hash: string };
export type Walked = Entry & PlanResult;

type Question = Pick<Job, 'plan' | 'shipment' | 'obstacles'>;

/** Whether an answer to one is an answer to the other: the same criteria, shipped the same time. */
export function sameQuestion(one: Question, other: Question): boolean {
  // A line that moves down the description is still the same obstacle.
  const obstaclesOf = ({ obstacles = [] }: Question) =>
    obstacles.map((line) => line.replace(/^line \d+/, '')).join();
  return (
    one.plan === other.plan && one.shipment === other.shipment && obstaclesOf(one) === obstaclesOf(other)
  );
}

export async function readRoll(blobs: Blobs, hash: string): Promise<Roll> {
  return { ...(await readDocument(blobs, `${hash}.json`, rollSchema)), hash };
}

export async function withResult(blobs: Blobs, entry: Entry): Promise<Walked> {
  return { ...entry, ...(await readDocument(blobs, entry.result, planResultSchema)) };
}

export function framesOf({ checks }: PlanResult): string[] {
  const attempts = checks.flatMap((check) => (check.dissent ? [check, check.dissent] : [check]));
  const steps = attempts.flatMap(({ steps, cleanup }) => [...steps, ...cleanup]);
  return steps
    .flatMap(({ frame, before, overlay }) => [frame, before, overlay])
    .filter((name) => typeof name === 'string');
}
