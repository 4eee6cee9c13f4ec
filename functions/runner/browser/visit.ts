import type { BrowserContextOptions, Page } from 'playwright-core';
import { trackActivity } from '../page/activity.ts';
import { userAgent } from '../site-fetch.ts';
import { Moved, Stop } from '../stop.ts';
import type { Launched } from './browsers.ts';
import type { Guest } from './gate.ts';
import { bypassList } from './reach.ts';
import { attachTab, type Tab } from './tab.ts';
import { watchTraffic } from './traffic.ts';

const CLOSING_MS = 10_000;
const MAX_DIALOGS = 10;

const devices = {
  desktop: { viewport: { width: 1280, height: 720 } },
  phone: { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true },
} satisfies Record<string, BrowserContextOptions>;

export interface Itinerary {
  /** Where pages may be. */
  origins: string[];
  /** Private hosts that pages may ask things of; the origins above among them. */
  reachable: string[];
  timeZone: string;
  locale: string;
  device: keyof typeof devices;
}

export type Visit = Awaited<ReturnType<typeof openVisit>>;

/** A fresh browser context, and all that happens to it apart from our steps. */
export async function openVisit(
  { browser, session, attach, folder, gate, proxy }: Launched,
  itinerary: Itinerary,
) {
  const { origins, device } = itinerary;
  const tabs: Tab[] = [];
  const opening = new Set<string>();
  const downloading = new Set<string>();
  const dialogs: string[] = [];
  const waiters = new Set<() => void>();
  const outstanding = new Set<(stop: Stop) => void>();
  const state = {
    patience: 10_000,
    inputs: 0,
    waits: 0,
    answer: 'accept' as 'accept' | 'dismiss',
    lost: undefined as Stop | undefined,
    strayed: undefined as string | undefined,
  };

  function changed(): void {
    for (const wake of waiters) wake();
  }

  function lose(reason: string): void {
    state.lost ??= new Stop('not_checked', reason);
    for (const abandon of outstanding) abandon(state.lost);
    changed();
  }

  /** A hung page answers nothing, so every question to the browser has a deadline. */
  function patiently<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const { patience, lost } = state;
      const timer = setTimeout(() => lose(`The page did not answer for ${patience / 1000} s`), patience);
      const done = () => {
        clearTimeout(timer);
        outstanding.delete(abandon);
      };
      const abandon = (stop: Stop) => {
        done();
        reject(stop);
      };
      outstanding.add(abandon);
      work.then(resolve, reject).finally(done);
      if (lost) abandon(lost);
    });
  }

  const context = await browser.newContext({
    ...devices[device],
    userAgent: userAgent(device, browser.version()),
    timezoneId: itinerary.timeZone,
    locale: itinerary.locale,
    proxy: { server: proxy, bypass: bypassList(itinerary.reachable) },
    // A service worker's requests would pass the gate unseen.
    serviceWorkers: 'block',
    acceptDownloads: false,
  });
  const traffic = watchTraffic(context, origins, changed);
  const onDeath = () => lose('The browser died');
  browser.on('disconnected', onDeath);

  context.on('dialog', (dialog) => {
    const answer = dialog.type() === 'beforeunload' ? 'accept' : state.answer;
    if (dialogs.length < MAX_DIALOGS) dialogs.push(`${dialog.type()} "${dialog.message()}", ${answer}ed`);
    (answer === 'accept' ? dialog.accept(dialog.defaultValue()) : dialog.dismiss()).catch(() => {});
  });

  async function adopt(page: Page): Promise<Tab> {
    page.on('crash', () => lose('The page crashed')).on('close', changed);
    const tab = await attachTab(page, attach, {
      patiently,
      changed,
      pageChanged: () => traffic.pageChanged(page),
    });
    tabs.push(tab);
    guest.tabEnded(tab.id);
    return tab;
  }

  const guest: Guest = {
    origins,
    turnedAway(address) {
      state.strayed ??= address;
    },
    tabOpened: (id) => opening.add(id),
    sharedWorkerStarted: traffic.disregard,
    downloadBegan(id) {
      downloading.add(id);
      guest.tabEnded(id);
    },
    tabEnded(id) {
      opening.delete(id);
      changed();
    },
  };

  async function close(): Promise<void> {
    browser.off('disconnected', onDeath);
    lose('The check has ended');
    // A browser that can't close a context is past saving; the next check gets a new one.
    const timer = setTimeout(() => browser.close().catch(() => {}), CLOSING_MS);
    await context.close().catch(() => {});
    clearTimeout(timer);
  }

  async function begin() {
    // The real window is one pixel (see launch.ts), and a page may choose its layout by these.
    const { width, height } = devices[device].viewport;
    await context.addInitScript(`(${trackActivity})(); outerWidth = ${width}; outerHeight = ${height}`);
    const first = await adopt(await patiently(context.newPage()));
    // Playwright has pages of its own, for storage, and doesn't announce those.
    context.on('page', (page) => adopt(page).catch(() => {}));
    return gate.admit(first.id, guest);
  }
  const { contextId, leave } = await begin().catch(async (error) => {
    await close();
    throw error;
  });

  return {
    browser,
    browserSession: session,
    folder,
    context,
    contextId,
    guest,
    traffic,
    state,
    patiently,
    changed,

    /** The newest tab that is still open. Throws if there is no going on. */
    tab(): Tab {
      if (state.lost) throw state.lost;
      // A visitor's browser closes a tab that was opened only to download.
      const isSpent = ({ id, page }: Tab) =>
        id !== tabs[0]?.id && downloading.has(id) && !/^(https?|blob):/.test(page.url());
      const tab = tabs.findLast((one) => !one.page.isClosed() && !isSpent(one));
      if (!tab) throw new Stop('failed', 'The page closed itself');
      return tab;
    },
    isOpeningTab: () => opening.size > 0,
    hasFrame: (id: string) => gate.guestOf(id) === guest || tabs.some((tab) => tab.hasFrame(id)),
    inputGiven(): void {
      state.inputs += 1;
      traffic.inputGiven();
    },
    takeDialogs: () => dialogs.splice(0),

    /** Until something happens in the browser, or at the longest `ms`. */
    nextChange(ms: number): Promise<void> {
      state.waits += 1;
      return new Promise((resolve) => {
        const wake = () => {
          clearTimeout(timer);
          waiters.delete(wake);
          resolve();
        };
        const timer = setTimeout(wake, ms);
        waiters.add(wake);
      });
    },

    /** Swaps hung or crashed tabs for a blank one, with the same cookies. */
    async startOver(): Promise<void> {
      const stuck = state.lost !== undefined;
      Object.assign(state, { lost: undefined, strayed: undefined });
      traffic.latest.lost = undefined;
      opening.clear();
      if (!stuck) return;
      await patiently(Promise.all(context.pages().map((page) => page.close())));
      await patiently(context.newPage());
      while (opening.size > 0 && !state.lost) await this.nextChange(100);
      if (state.lost) throw new Moved('No new tab opened');
    },

    async close(): Promise<void> {
      await close();
      leave();
    },
  };
}
