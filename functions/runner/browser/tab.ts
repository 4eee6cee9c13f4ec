import type { CDPSession, Page } from 'playwright-core';
import { messageOf } from '../../../shared/input/problem.ts';
import { Moved } from '../stop.ts';
import type { Line } from './wire.ts';
import { type World, worldsOf } from './world.ts';

/** A navigation that was asked for and hasn't started by then was a mailto: link, or cancelled. */
const LEAVING_MS = 500;

export interface Tab {
  id: string;
  page: Page;
  send: CDPSession['send'];
  size: { width: number; height: number };
  top(): Promise<World>;
  /** A PNG, in base64. */
  capture(): Promise<string>;
  /** The page has asked for another, and no request has gone out yet. */
  isLeaving(): boolean;
  hasFrame(id: string): boolean;
}

interface Watcher {
  /** Rejects when the tab has kept us waiting too long, or is lost. */
  patiently<T>(work: Promise<T>): Promise<T>;
  changed(): void;
  pageChanged(): void;
}

async function idOf(page: Page): Promise<string> {
  const session = await page.context().newCDPSession(page);
  const { targetInfo } = await session.send('Target.getTargetInfo');
  session.detach().catch(() => {});
  return targetInfo.targetId;
}

/** Talks to a tab over a session of its own, at a fraction of the cost of Playwright's locators. */
export async function attachTab(
  page: Page,
  attach: (id: string) => Promise<Line>,
  watcher: Watcher,
): Promise<Tab> {
  const id = await watcher.patiently(idOf(page));
  const session = await watcher.patiently(attach(id));
  const frames = new Set<string>();
  const size = page.viewportSize() ?? { width: 0, height: 0 };
  let askedToLeaveAt = 0;
  let abandonCapture = () => {};

  const send: CDPSession['send'] = (method, parameters) =>
    watcher.patiently(
      session.send(method, parameters).catch((error) => {
        throw new Moved(messageOf(error));
      }),
    );

  const worlds = worldsOf(send);

  await Promise.all([
    send('Page.enable'),
    // Without this, each computed role builds the accessibility tree anew.
    send('Accessibility.enable'),
  ]);

  function arrived({ frameId }: { frameId: string }): void {
    if (frameId === id) askedToLeaveAt = 0;
    watcher.changed();
  }
  session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
    if (frameId === id && disposition === 'currentTab') askedToLeaveAt = Date.now();
  });
  session.on('Page.frameNavigated', ({ frame }) => {
    worlds.replaced(frame.id);
    if (frame.id === id) {
      abandonCapture();
      watcher.pageChanged();
    }
    arrived({ frameId: frame.id });
  });
  session.on('Page.navigatedWithinDocument', arrived).on('Page.frameStoppedLoading', arrived);
  session.on('Page.domContentEventFired', watcher.changed);
  session.on('Page.frameAttached', ({ frameId }) => frames.add(frameId));

  return {
    id,
    page,
    send,
    size,
    top: () => worlds.of(id),
    capture() {
      const capturing = new Promise<{ data: string }>((resolve, reject) => {
        // The browser never answers for a page that has been left.
        abandonCapture = () => reject(new Moved('The page was left'));
        session.send('Page.captureScreenshot', { optimizeForSpeed: true }).then(resolve, abandonCapture);
      });
      return watcher.patiently(capturing.then(({ data }) => data));
    },
    isLeaving: () => Date.now() - askedToLeaveAt < LEAVING_MS,
    hasFrame: (frameId) => frameId === id || frames.has(frameId),
  };
}
