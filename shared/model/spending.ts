import { setTimeout } from 'node:timers/promises';
import * as z from 'zod';
import type { ModelSettings } from '../config/config.ts';
import type { Store } from '../store/store.ts';
import { kind, table } from '../store/table.ts';
import { type Model, ModelGaveUp, ModelUnreachable } from './model.ts';

const TRIES = 3;
const FIRST_PAUSE_MS = 400;

const spendingSchema = z.object({
  project: z.string(),
  roll: z.string(),
  calls: z.int(),
  tokens: z.int(),
  /** Why the model could not be reached. Nobody waits for it again in this roll. */
  trouble: z.string().optional(),
});

/** What the examiner and the fixer have asked of the model for one roll. */
export const spending = kind('spending', spendingSchema, { key: ({ project, roll }) => [project, roll] });

export type Spending = z.infer<typeof spendingSchema>;

/** A model, and how much one roll may ask of it. */
export interface Adviser {
  model: Model;
  limits: Pick<ModelSettings, 'max_calls' | 'max_tokens'>;
}

/** The same model within a roll's budget. A call is counted before it is made, so a crash can't hide one. */
export function metered({ model, limits }: Adviser, store: Store, project: string, roll: string): Model {
  const change = (next: (old: Spending) => Partial<Spending>) =>
    table(store, spending).update([project, roll], (old = { project, roll, calls: 0, tokens: 0 }) => ({
      ...old,
      ...next(old),
    }));

  function withOneMoreCall({ calls, tokens, trouble }: Spending): Partial<Spending> {
    if (trouble) throw new ModelGaveUp(`The model could not be asked: ${trouble}`);
    if (calls >= limits.max_calls)
      throw new ModelGaveUp(`This roll has used its ${limits.max_calls} calls to the model`);
    if (tokens >= limits.max_tokens)
      throw new ModelGaveUp(`This roll has used its ${limits.max_tokens} tokens`);
    return { calls: calls + 1 };
  }

  return async (messages) => {
    for (let tries = 1; ; tries++) {
      await change(withOneMoreCall);
      try {
        const completion = await model(messages);
        await change(({ tokens }) => ({ tokens: tokens + Math.min(completion.tokens, limits.max_tokens) }));
        return completion;
      } catch (error) {
        if (!(error instanceof ModelUnreachable)) throw error;
        if (error.passing && tries < TRIES) await setTimeout(FIRST_PAUSE_MS * tries ** 2);
        else await change(() => ({ trouble: error.message }));
      }
    }
  };
}
