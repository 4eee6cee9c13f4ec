import { Hono } from 'hono';
import * as z from 'zod';
import { bodyOf, found, numbered, paged } from './replies.ts';
import type { State } from './state.ts';

const MAINTAINER = 40;

const hookSchema = z.looseObject({ url: z.url() });

/** A project's webhooks, which only a Maintainer may see. Their secrets are never shown again. */
export function hooksApi(state: State): Hono {
  const shown = ({ token: _, signing_token: __, ...hook }: State['hooks'][number]) => hook;
  return new Hono()
    .use(async (context, next) =>
      state.botLevel >= MAINTAINER ? next() : context.json({ message: '403 Forbidden' }, 403),
    )
    .get('/', (context) => paged(context, state.hooks.map(shown)))
    .post('/', async (context) => {
      const hook = { id: ++state.lastId, alert_status: 'executable', ...(await bodyOf(context, hookSchema)) };
      state.hooks.push(hook);
      return context.json(shown(hook), 201);
    })
    .put('/:number', async (context) => {
      const hook = found(state.hooks.find(({ id }) => id === numbered(context)));
      return context.json(shown(Object.assign(hook, await bodyOf(context, hookSchema))));
    });
}
