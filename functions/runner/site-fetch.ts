import type { BrowserContext } from 'playwright-core';
import manifest from '../../package.json' with { type: 'json' };
import { originsOf, type Site } from '../../shared/config/config.ts';
import { messageOf } from '../../shared/input/problem.ts';
import type { Environment } from '../../shared/secret/secrets.ts';
import { MAX_DOWNLOAD_BYTES, tooLarge } from './browser/download.ts';
import { mayOpen } from './browser/reach.ts';
import { withHeaders } from './secrets.ts';
import { Stop } from './stop.ts';

const MAX_REDIRECTS = 10;
const NAME = `ProofOfDone/${manifest.version}`;

/** Sites choose their layout by the first part, and can let us past a bot wall by the last. */
export function userAgent(device: 'desktop' | 'phone', chrome: string): string {
  const [system, mobile] =
    device === 'phone' ? ['Linux; Android 10; K', 'Mobile '] : ['X11; Linux x86_64', ''];
  return `Mozilla/5.0 (${system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${chrome} ${mobile}Safari/537.36 ${NAME}`;
}

export function leftTheSite(address: string): Stop {
  const { origin = 'null', pathname, protocol } = URL.parse(address) ?? {};
  return new Stop(
    'needs_person',
    `It leads off the site, to ${origin === 'null' ? protocol : origin + pathname}. If that is part of the site, add it to origins in proof.yml`,
  );
}

export interface Answer {
  url: string;
  status: number;
  headers: Headers;
  body: string;
}

interface Options {
  timeout: number;
  /** Whose cookies go along. */
  context?: BrowserContext;
  /** A redirect with this status is the answer, and is not followed. */
  stopAt?: number;
  headers?: Record<string, string>;
}

/** A GET that stays on the site's origins, hop by hop, with the site's headers. */
export async function siteFetch(
  site: Site,
  environment: Environment,
  address: string,
  options: Options,
): Promise<Answer> {
  const headers = {
    'user-agent': `Mozilla/5.0 (compatible; ${NAME})`,
    ...options.headers,
    ...withHeaders(site, environment),
  };
  const signal = AbortSignal.timeout(options.timeout);
  let url = new URL(address, site.url).href;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    if (!mayOpen(url, originsOf(site))) throw leftTheSite(url);
    const cookie = (await options.context?.cookies(url))
      ?.map(({ name, value }) => `${name}=${value}`)
      .join('; ');
    try {
      const response = await fetch(url, {
        headers: { ...headers, ...(cookie && { cookie }) },
        redirect: 'manual',
        signal,
      });
      const { status } = response;
      const location =
        status >= 300 && status < 400 && status !== options.stopAt && response.headers.get('location');
      if (!location) return { url, status, headers: response.headers, body: await textOf(response) };
      await response.body?.cancel();
      url = new URL(location, url).href;
    } catch (error) {
      if (error instanceof Stop) throw error;
      const cause = signal.aborted
        ? `no answer in ${options.timeout / 1000} s`
        : messageOf((error instanceof Error && error.cause) || error);
      throw new Stop('not_checked', `${url} could not be reached: ${cause || 'the connection was refused'}`);
    }
  }
  throw new Stop('failed', `${address} redirects without end`);
}

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_DOWNLOAD_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
