import * as http from 'node:http';
import * as https from 'node:https';
import { text } from 'node:stream/consumers';

/** As long as Cloud Tasks waits for a task. */
const DEADLINE_MS = 30 * 60_000;

/** Calls another function. Not by `fetch`, which gives up on an answer after five minutes. */
export function post(
  url: string,
  headers: Record<string, string>,
  body: string,
): Promise<{ ok: boolean; status: number; body: string }> {
  return new Promise((resolve, reject) => {
    const options = {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      timeout: DEADLINE_MS,
    };
    const request = (url.startsWith('https:') ? https : http).request(url, options, (response) => {
      const status = response.statusCode ?? 0;
      text(response).then(
        (answer) => resolve({ ok: status >= 200 && status < 300, status, body: answer }),
        reject,
      );
    });
    request.on('timeout', () => request.destroy(new Error(`${url} did not answer`)));
    request.on('error', reject).end(body);
  });
}
