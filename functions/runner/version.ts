import { randomUUID } from 'node:crypto';
import type { Site } from '../../shared/config/config.ts';
import { clip } from '../../shared/input/words.ts';
import type { AnswerOf } from '../../shared/runner/runner.ts';
import { redactor } from '../../shared/secret/redact.ts';
import { type Environment, secretValues } from '../../shared/secret/secrets.ts';
import { type Answer, siteFetch } from './site-fetch.ts';
import { Stop } from './stop.ts';

const TIMEOUT_MS = 10_000;
const TRIES = 3;
const cacheHeaders = [
  'cache-control',
  'age',
  'x-cache',
  'x-cache-status',
  'cache-status',
  'cf-cache-status',
  'x-vercel-cache',
  'via',
];

/** The commit that the site says it runs. */
export async function readCommit(site: Site, environment: Environment): Promise<AnswerOf<'readCommit'>> {
  const { header, meta, path = header || meta ? '/' : '/version' } = site.version;
  const redact = redactor(secretValues(environment));
  const url = new URL(path, site.url);
  let said = '';
  for (let tries = 0; tries < TRIES; tries++) {
    // Asks past caches in both ways that they know; a site that won't take the query is asked without.
    const query = tries === 1 ? '' : `${url.search ? '&' : '?'}proof=${randomUUID()}`;
    try {
      const headers = { 'cache-control': 'no-cache', pragma: 'no-cache' };
      const answer = await siteFetch(site, environment, url.href + query, { timeout: TIMEOUT_MS, headers });
      if (answer.status >= 400) {
        said = `${path} answered ${answer.status}`;
        continue;
      }
      const commit = commitIn(answer, site.version);
      const shown = clip(redact(answer.body.slice(0, 2000)).replace(/\s+/g, ' ').trim(), 80);
      return {
        commit,
        said: commit ? `${path} names ${commit}` : `${path} names no commit: "${shown}"`,
        caching: cachingOf(answer),
      };
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      said = redact(error.message.replace(query, ''));
      if (said.includes('no answer in')) break;
    }
  }
  return { said };
}

function commitIn(
  { headers, body }: Pick<Answer, 'headers' | 'body'>,
  { field, header, meta }: Site['version'],
): string | undefined {
  const named = header
    ? headers.get(header)
    : meta
      ? metaContent(body, meta)
      : (jsonField(body, field) ?? (field ? '' : body));
  return /^[0-9a-f]{7,64}$/i.exec(named?.trim() ?? '')?.[0].toLowerCase();
}

function jsonField(body: string, field: string | undefined): string | undefined {
  let data: unknown;
  try {
    data = JSON.parse(body);
  } catch {
    return undefined;
  }
  const at = (path: string) =>
    path
      .split('.')
      .reduce((value, key) => (value instanceof Object ? Reflect.get(value, key) : undefined), data);
  return (field ? [at(field)] : [at('commit'), at('sha'), data]).find((value) => typeof value === 'string');
}

function metaContent(html: string, name: string): string | undefined {
  const attribute = (tag: string, key: string) =>
    new RegExp(`\\s(?:${key})\\s*=\\s*["']?([^"'\\s>]*)`, 'i').exec(tag)?.[1];
  const tag = html
    .match(/<meta\s[^<>]*>/gi)
    ?.find((one) => attribute(one, 'name|property')?.toLowerCase() === name.toLowerCase());
  return tag && attribute(tag, 'content');
}

function cachingOf({ headers }: Answer): string | undefined {
  const present = cacheHeaders.filter((name) => headers.has(name));
  const uncached = present.length === 1 && /no-store|no-cache/.test(headers.get('cache-control') ?? '');
  return present.length === 0 || uncached
    ? undefined
    : clip(present.map((name) => `${name}: ${headers.get(name)}`).join('; '), 300);
}
