import { type Blobs, DamagedBlob, readIntact } from '../../shared/blobs/blobs.ts';
import { type Call, json, type Reply, type Route } from '../../shared/function/wrapper.ts';
import { readRoll, withResult } from '../../shared/roll/roll.ts';
import { framePath } from '../../shared/sheet/paths.ts';
import { CONTENT_POLICY, sheet } from '../../shared/sheet/sheet.ts';

/** Shows sheets and their frames. It only reads, and like every function it is private unless its host opens it. */
export function board({ blobs }: { blobs: Blobs }): Route[] {
  async function showSheet({ url }: Call): Promise<Reply> {
    const roll = await readRoll(blobs, url.pathname.slice(-64));
    const only = url.searchParams.get('plan');
    const entries = roll.entries.filter(({ subject }) => only === null || subject === only);
    const plans = await Promise.all(entries.map((entry) => withResult(blobs, entry)));
    return {
      status: 200,
      headers: {
        'content-type': 'text/html; charset=utf-8',
        'content-security-policy': `${CONTENT_POLICY}; frame-ancestors 'none'`,
      },
      body: await sheet(roll, plans, (frame) => `..${framePath(frame)}`),
    };
  }

  async function showFrame({ url }: Call): Promise<Reply> {
    const headers = { 'content-type': 'image/png', 'cache-control': 'private, max-age=31536000, immutable' };
    return { status: 200, headers, body: await readIntact(blobs, url.pathname.slice(-68)) };
  }

  const orNotFound = (show: Route['handle']) => (call: Call) =>
    show(call).catch((error) =>
      error instanceof DamagedBlob ? json({ error: error.message }, 404) : Promise.reject(error),
    );
  return [
    { method: 'GET', path: /^\/rolls\/[0-9a-f]{64}$/, handle: orNotFound(showSheet) },
    { method: 'GET', path: /^\/frames\/[0-9a-f]{64}\.png$/, handle: orNotFound(showFrame) },
  ];
}
