import { mayOpen } from './reach.ts';
import type { Line } from './wire.ts';

/** Headers for the site's own origins. */
export interface SiteHeaders {
  origins: string[];
  headers: Record<string, string>;
}

/** A browser context, as the gate knows it. */
export interface Guest {
  origins: readonly string[];
  turnedAway(address: string): void;
  tabOpened(id: string): void;
  /** The tab has closed, or will never show a page. */
  tabEnded(id: string): void;
  downloadBegan(tab: string): void;
  sharedWorkerStarted(script: string): void;
}

export type Gate = Awaited<ReturnType<typeof openGate>>;

/**
 * Stops every page before it is fetched, and lets it go on only to its guest's origins. It sits at
 * the level of the browser, which alone sees each hop of a redirect and the first page of a new tab.
 */
export async function openGate(session: Line, site: SiteHeaders) {
  const guests = new Map<string, Guest>();
  const contextOfTab = new Map<string, string>();
  const guestOf = (tab: string) => guests.get(contextOfTab.get(tab) ?? '');
  const extra = Object.entries(site.headers);

  session.on('Target.targetCreated', ({ targetInfo: { targetId, type, url, browserContextId = '' } }) => {
    if (type === 'shared_worker') return guests.get(browserContextId)?.sharedWorkerStarted(url);
    contextOfTab.set(targetId, browserContextId);
    guestOf(targetId)?.tabOpened(targetId);
  });
  session.on('Target.targetDestroyed', ({ targetId }) => {
    guestOf(targetId)?.tabEnded(targetId);
    contextOfTab.delete(targetId);
  });

  session.on('Browser.downloadWillBegin', ({ frameId }) => guestOf(frameId)?.downloadBegan(frameId));
  session.on('Fetch.requestPaused', ({ requestId, request, frameId, resourceType }) => {
    // A tab's id is its top frame's. Other frames are sub-requests, and the proxy's to judge.
    const guest = resourceType === 'Document' ? guestOf(frameId) : undefined;
    if (guest && !mayOpen(request.url, guest.origins)) {
      guest.turnedAway(request.url);
      guest.tabEnded(frameId);
      // Unlike other errors, this leaves the last page on the screen for the frame.
      return void session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => {});
    }
    // Headers given here last for one hop, so a redirect doesn't carry them off the site.
    const merged = new Map(
      [...Object.entries(request.headers), ...extra].map(([name, value]) => [
        name.toLowerCase(),
        { name, value },
      ]),
    );
    const headers = extra.length > 0 && mayOpen(request.url, site.origins) ? [...merged.values()] : undefined;
    session.send('Fetch.continueRequest', { requestId, headers }).catch(() => {});
  });

  await Promise.all([
    session.send('Target.setDiscoverTargets', {
      discover: true,
      filter: [{ type: 'page' }, { type: 'shared_worker' }],
    }),
    session.send('Browser.setDownloadBehavior', { behavior: 'deny', eventsEnabled: true }),
    session.send('Fetch.enable', {
      patterns: [
        { resourceType: 'Document' },
        ...site.origins.map((origin) => ({ urlPattern: `${origin}/*` })),
      ],
    }),
  ]);

  return {
    /** Puts the context of this tab under the guest's rules, until `leave`. */
    admit(tab: string, guest: Guest) {
      const contextId = contextOfTab.get(tab);
      if (!contextId) throw new Error('The browser did not announce the tab');
      guests.set(contextId, guest);
      return { contextId, leave: () => void guests.delete(contextId) };
    },
    guestOf,
  };
}
