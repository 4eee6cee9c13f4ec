import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { CDPSession, ConnectOverCDPTransport } from 'playwright-core';

/** Playwright counts its own messages from 1. */
const FIRST_ID = 1_000_000_000;

export type Line = Pick<CDPSession, 'send' | 'on' | 'off'>;

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: { sessionId?: string };
  result?: unknown;
  error?: { message: string };
}

/**
 * The pipe to the browser, shared with Playwright. Our own sessions use it directly: through
 * Playwright's layers, a message costs more than the browser takes to answer it.
 */
export function sharedWire(toBrowser: Writable, fromBrowser: Readable) {
  const sessions = new Map<string | undefined, EventEmitter>();
  const unanswered = new Map<number, { sessionId?: string; settle(message: Message): void }>();
  let lastId = FIRST_ID;
  const write = (message: object) => void toBrowser.write(`${JSON.stringify(message)}\0`);
  const playwright: ConnectOverCDPTransport = { send: write, close: () => fromBrowser.destroy() };

  function end(sessionId: string | undefined): void {
    sessions.delete(sessionId);
    for (const call of unanswered.values())
      if (call.sessionId === sessionId) call.settle({ error: { message: 'The session has ended' } });
  }

  function receive(message: Message): void {
    const { id = 0, sessionId, method = '', params } = message;
    if (method === 'Target.detachedFromTarget' && sessions.has(params?.sessionId)) end(params?.sessionId);
    const session = sessions.get(sessionId);
    if (id >= FIRST_ID) unanswered.get(id)?.settle(message);
    else if (session) session.emit(method, params);
    // Playwright expects its promises to have run between one message and the next.
    else setImmediate(() => playwright.onmessage?.(message));
  }

  function send(sessionId: string | undefined, method: string, params?: object): Promise<unknown> {
    if (fromBrowser.destroyed || (sessionId && !sessions.has(sessionId)))
      return Promise.reject(new Error('The session has ended'));
    const id = ++lastId;
    write({ id, sessionId, method, params });
    return new Promise((resolve, reject) => {
      unanswered.set(id, {
        sessionId,
        settle({ result, error }) {
          unanswered.delete(id);
          if (error) reject(new Error(error.message));
          else resolve(result);
        },
      });
    });
  }

  function lineTo({ sessionId }: { sessionId: string }): Line {
    const events = new EventEmitter().setMaxListeners(0);
    sessions.set(sessionId, events);
    return Object.assign(events, {
      send: (method: string, params?: object) => send(sessionId, method, params),
    }) as unknown as Line;
  }

  let unfinished = '';
  toBrowser.on('error', () => {});
  fromBrowser.setEncoding('utf8').on('error', () => {});
  fromBrowser.on('data', (chunk: string) => {
    const parts = chunk.split('\0');
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop() ?? '';
    for (const part of parts) receive(JSON.parse(part));
  });
  fromBrowser.on('close', () => {
    for (const sessionId of [undefined, ...sessions.keys()]) end(sessionId);
    setImmediate(() => playwright.onclose?.());
  });

  return {
    playwright,
    /** A session with the browser itself, and a way to open one with any tab. */
    async open() {
      const session = lineTo(
        (await send(undefined, 'Target.attachToBrowserTarget')) as { sessionId: string },
      );
      const attach = async (targetId: string) =>
        lineTo(await session.send('Target.attachToTarget', { targetId, flatten: true }));
      return { session, attach };
    },
  };
}
