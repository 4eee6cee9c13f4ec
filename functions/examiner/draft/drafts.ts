import * as z from 'zod';
import { sha256 } from '../../../shared/blobs/blobs.ts';
import type { Project } from '../../../shared/config/config.ts';
import { clip } from '../../../shared/input/words.ts';
import { wordsHash } from '../../../shared/issue/commands.ts';
import { IN_PROSE } from '../../../shared/issue/validate-issue.ts';
import { converse } from '../../../shared/model/conversation.ts';
import { type Model, ModelGaveUp } from '../../../shared/model/model.ts';
import { type Check, checkSchema } from '../../../shared/plan/plan.ts';
import { textRules } from '../../../shared/plan/text-rules.ts';
import type { Runner } from '../../../shared/runner/runner.ts';
import { signedInWalk, type Walk } from '../../../shared/runner/sessions.ts';
import type { Store } from '../../../shared/store/store.ts';
import { kind, table } from '../../../shared/store/table.ts';
import { draftCheck, Unseen } from './draft.ts';
import { DRAWING } from './instructions.ts';

const MAX_CONTEXT = 8000;

/** Each check that a model has written. It is written once, so a verdict can't be met with new steps. */
const drafts = kind(
  'drafts',
  z.object({ project: z.string(), subject: z.string(), check: checkSchema, asked: z.string() }),
  {
    key: ({ project, subject, check }) => [project, subject, sha256(check.criterion)],
  },
);

/** The criteria that a model has found in a description that lists none. */
const drawings = kind(
  'drawings',
  z.object({ project: z.string(), subject: z.string(), criteria: z.array(z.string()), words: z.string() }),
  { key: ({ project, subject }) => [project, subject] },
);

/** An issue or a file, as far as people have written it. */
export interface Manuscript {
  subject: string;
  checks: Check[];
  /** Its whole text, if the model may be given that. */
  description: string;
  /** What asked for a verdict. Where the model had no steps to give, a new asking tries again. */
  asked: string;
}

export interface Completed {
  checks: Check[];
  /** Why some steps are still to be written. */
  unready?: string;
}

interface Shelf {
  project: Project;
  store: Store;
}

export interface Writer {
  model: Model;
  runner: Runner;
}

const NOT_YET = 'The model has not written its steps yet';
const isProse = (check: Check) => 'needs_person' in check && check.needs_person === IN_PROSE;

/** Puts the model's checks in place of criteria in prose. With no writer, only those that it has written before. */
export async function completePlan(
  shelf: Shelf,
  manuscript: Manuscript,
  writer?: Writer,
): Promise<Completed> {
  const wanted =
    manuscript.checks.length > 0 ? manuscript.checks : await drawnChecks(shelf, manuscript, writer);
  if (!wanted) return { checks: [], unready: NOT_YET };
  const walk = writer && signedInWalk(writer.runner, shelf.project);
  const completed: Completed = { checks: [] };
  for (const check of wanted) {
    let done = isProse(check) ? await storedDraft(shelf, manuscript, check.criterion) : check;
    if (!done && writer && walk && !completed.unready) {
      done = await newDraft(shelf, manuscript, check.criterion, writer.model, walk).catch((error) => {
        if (!(error instanceof Unseen)) throw error;
        completed.unready = `The site could not be looked at to write its steps: ${error.message}`;
        return undefined;
      });
    }
    if (!done) completed.unready ??= NOT_YET;
    completed.checks.push(done ?? check);
  }
  return completed;
}

async function storedDraft(
  { project, store }: Shelf,
  { subject, asked }: Manuscript,
  criterion: string,
): Promise<Check | undefined> {
  const draft = await table(store, drafts).get(project.id, subject, sha256(criterion));
  return draft && ('steps' in draft.check || draft.asked === asked) ? draft.check : undefined;
}

async function newDraft(
  { project, store }: Shelf,
  manuscript: Manuscript,
  criterion: string,
  model: Model,
  walk: Walk,
): Promise<Check> {
  const { subject, description, asked } = manuscript;
  const studio = { site: project, model, walk, sawPrivatePage: Object.keys(project.headers).length > 0 };
  const drafted = await draftCheck(studio, { criterion, context: clip(description, MAX_CONTEXT) }).catch(
    (error) =>
      error instanceof ModelGaveUp ? { criterion, needs_person: error.message } : Promise.reject(error),
  );
  // Parsed, so that its fields are in the order in which the store gives them back: a plan is known by its bytes.
  const check = checkSchema.parse({
    ...drafted,
    by_model: studio.sawPrivatePage ? 'from private pages' : 'from public pages',
  });
  const kept = await table(store, drafts).update([project.id, subject, sha256(criterion)], (old) =>
    old && 'steps' in old.check ? old : { project: project.id, subject, check, asked },
  );
  return kept?.check ?? check;
}

/** Passages of the description, in its own words. Undefined until the model has been asked. */
async function drawnChecks(
  { project, store }: Shelf,
  { subject, description, asked }: Manuscript,
  writer?: Writer,
): Promise<Check[] | undefined> {
  if (!description.trim()) return [];
  const isQuoted = (passage: string) => textRules().contains(description, passage);
  const words = sha256(asked + wordsHash(description));
  const records = table(store, drawings);
  let drawing = await records.get(project.id, subject);
  const stands =
    drawing && (drawing.words === words || (drawing.criteria.length > 0 && drawing.criteria.every(isQuoted)));
  if (!stands) {
    if (!writer) return undefined;
    const passage = z
      .string()
      .trim()
      .min(12)
      .max(500)
      .refine(isQuoted, 'is not in the description, word for word');
    const { criteria } = await converse(writer.model, DRAWING, 3)
      .ask({ description: clip(description, MAX_CONTEXT) }, z.object({ criteria: z.array(passage).max(5) }))
      .catch((error) => (error instanceof ModelGaveUp ? { criteria: [] } : Promise.reject(error)));
    drawing = await records.update([project.id, subject], () => ({
      project: project.id,
      subject,
      words,
      criteria: [...new Set(criteria)],
    }));
  }
  return drawing?.criteria.map((criterion) => ({ criterion, needs_person: IN_PROSE }));
}
