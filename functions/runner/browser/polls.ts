import type { Request } from 'playwright-core';

/** A poll that has been silent this long is over, or too slow to wait for. */
const LIVE_MS = 3000;
const MAX_REMEMBERED = 1000;

/** Tells a page's polling from its loading, by what it has asked for before. */
export function watchPolls() {
  /** How often each request has succeeded since the last input. From two on, it is a poll. */
  const repeats = new Map<string, number>();
  const endpoints = new Set<string>();
  let lastPollAt = 0;

  // Timestamps and random numbers differ between polls. A page number differs between loads, and stays.
  const kindOf = (request: Request) =>
    `${request.method()} ${request.url()} ${request.postData()?.slice(0, 2000)}`.replace(
      /\d{9,}|\b0\.\w{6,}|(?<=[?&]t=)[\w.-]+/g,
      '',
    );
  const endpointOf = (request: Request) => request.url().replace(/[?#].*|\d+/g, '');

  return {
    succeeded(request: Request): void {
      if (repeats.size > MAX_REMEMBERED) repeats.clear();
      const count = (repeats.get(kindOf(request)) ?? 0) + 1;
      repeats.set(kindOf(request), count);
      endpoints.add(endpointOf(request));
      if (count >= 2) lastPollAt = Date.now();
    },
    isPoll: (request: Request) => (repeats.get(kindOf(request)) ?? 0) >= 2,
    /** Its endpoint has answered before, so it may be a poll that never looks the same twice. */
    mayBePoll: (request: Request) => endpoints.has(endpointOf(request)),
    isPolling: () => Date.now() - lastPollAt < LIVE_MS,

    /** What a visitor asks for twice is no poll. */
    inputGiven(): void {
      endpoints.clear();
      for (const [kind, count] of repeats) if (count < 3) repeats.delete(kind);
    },
  };
}
