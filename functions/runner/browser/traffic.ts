import type { BrowserContext, Page, Request, Response } from 'playwright-core';
import { watchPolls } from './polls.ts';
import { mayOpen } from './reach.ts';

const MAX_NOTED = 20;
/** These stay open by design, or decide nothing about what the page shows. */
const ignored = ['media', 'eventsource', 'websocket', 'ping', 'manifest', 'texttrack', 'cspreport', 'other'];
const pictorial = ['image', 'font'];

export interface Pending {
  label: string;
  age: number;
  kind: 'page' | 'picture' | 'data';
  /** The page is certainly waiting for it: it is the site's own, unanswered, and no poll. */
  awaited: boolean;
}

/** What a context's pages have asked for, what is still to come, and what went wrong. */
export function watchTraffic(context: BrowserContext, origins: readonly string[], onChange: () => void) {
  const open = new Map<Request, { since: number; answered: boolean }>();
  const polls = watchPolls();
  const disregarded = new Set<string>();
  const consoleErrors = new Set<string>();
  const failedRequests = new Set<string>();
  const latest: { page?: Response; lost?: string; refusal?: boolean } = {};
  let finished = 0;

  const note = (list: Set<string>, line: string) => void (list.size < MAX_NOTED && list.add(line));
  const labelOf = (request: Request) => `${request.method()} ${request.url()}`;
  const isData = (request: Request) => ['fetch', 'xhr'].includes(request.resourceType());

  function frameOf(request: Request) {
    try {
      return request.frame();
    } catch {
      // A new tab's first request comes before its frame.
      return undefined;
    }
  }
  const isPage = (request: Request) => request.isNavigationRequest() && !frameOf(request)?.parentFrame();

  function end(request: Request): void {
    if (open.delete(request)) finished += 1;
    onChange();
  }

  context.on('request', (request) => {
    if (!ignored.includes(request.resourceType())) open.set(request, { since: Date.now(), answered: false });
    onChange();
  });
  context.on('response', (response) => {
    const request = response.request();
    const entry = open.get(request);
    if (entry) entry.answered = true;
    if (isPage(request)) latest.page = response;
    if (response.status() >= 400 && !request.url().endsWith('/favicon.ico')) {
      note(failedRequests, `${labelOf(request)} answered ${response.status()}`);
      latest.refusal = true;
    }
    if (isData(request) && response.headers()['content-type']?.includes('event-stream')) open.delete(request);
    onChange();
  });
  context.on('requestfinished', (request) => {
    if (isData(request)) polls.succeeded(request);
    end(request);
  });
  context.on('requestfailed', (request) => {
    const error = request.failure()?.errorText.replace('net::', '') ?? '';
    if (error !== 'ERR_ABORTED') {
      const cause = error.includes('SOCKS')
        ? 'its host is out of reach, or private and not in origins'
        : error;
      note(failedRequests, `${labelOf(request)} failed: ${cause}`);
      latest.refusal = true;
      if (isPage(request)) latest.lost = `${request.url()} could not be loaded: ${cause}`;
    }
    end(request);
  });
  context.on('console', (message) => {
    // The browser echoes each failed request to the console.
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
      note(consoleErrors, message.text());
  });
  context.on('weberror', (thrown) =>
    note(consoleErrors, `${thrown.error().name || 'Uncaught'}: ${thrown.error().message}`),
  );

  return {
    consoleErrors,
    failedRequests,
    /** The last page's response, a page that never came, and whether any request went wrong. */
    latest,
    finished: () => finished,

    pending(page: Page): Pending[] {
      return [...open].flatMap(([request, { since, answered }]) => {
        const frame = frameOf(request);

        if (
          frame?.page() !== page ||
          frame.isDetached() ||
          polls.isPoll(request) ||
          disregarded.has(request.url())
        )
          return [];
        const kind =
          isPage(request) && !answered
            ? 'page'
            : pictorial.includes(request.resourceType())
              ? 'picture'
              : 'data';
        const awaited =
          kind !== 'picture' && !answered && !polls.mayBePoll(request) && mayOpen(request.url(), origins);
        return [{ label: labelOf(request), age: Date.now() - since, kind, awaited }];
      });
    },

    /** A shared worker's script is asked for by the page, and only the worker hears it arrive. */
    disregard: (address: string) => void disregarded.add(address),

    /** What the old page left unfinished is never reported as ended. */
    pageChanged(page: Page): void {
      for (const request of open.keys())
        if (frameOf(request)?.page() === page && !isPage(request)) open.delete(request);
    },

    isPolling: polls.isPolling,
    inputGiven: polls.inputGiven,
  };
}
