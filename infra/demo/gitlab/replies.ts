import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import type { User } from './state.ts';

export function refuse(status: 400 | 401 | 404 | 405 | 406 | 409, message: string): never {
  throw new HTTPException(status, { res: Response.json({ message }, { status }) });
}

export function found<T>(thing: T | undefined): T {
  return thing ?? refuse(404, '404 Not found');
}

export async function bodyOf<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  const { data, error } = schema.safeParse(await context.req.json());
  return error ? refuse(400, z.prettifyError(error)) : data;
}

export const numbered = (context: Context) => Number(context.req.param('number'));
export const person = ({ id, username }: User) => ({ id, username });

export const labelList = z
  .string()
  .default('')
  .transform((list) => list.split(',').filter(Boolean));

/** 20 to a page unless asked, and never over 100. */
export function paged(context: Context, rows: object[]): Response {
  const [page, size] = [
    Number(context.req.query('page') ?? 1),
    Math.min(Number(context.req.query('per_page') ?? 20), 100),
  ];
  const more = rows.length > page * size;
  // As behind a proxy, where the link names a host that callers can't reach.
  const next = new URL(context.req.url.replace(/\/\/[^/]+/, '//gitlab.invalid'));
  next.searchParams.set('page', String(page + 1));
  return context.json(rows.slice((page - 1) * size, page * size), 200, {
    'x-page': String(page),
    'x-per-page': String(size),
    'x-next-page': more ? String(page + 1) : '',
    ...(more && { link: `<${next}>; rel="next"` }),
  });
}
