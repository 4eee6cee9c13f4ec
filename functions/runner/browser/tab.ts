import type { CDPSession, Page } from 'playwright-core';
import { messageOf } from '../../../shared/input/problem.ts';
import { type Probe, probeSource } from '../page/probe.ts';
import { Moved, Stop } from '../stop.ts';

/** A navigation that was asked for and hasn't started by then was a mailto: link, or cancelled. */
const LEAVING_MS = 500;

/** A frame of another origin may take the focus only at a visitor's hand. */
const takeFocus = ['prepareToType', 'choose', 'focus'];

/** One document, top or framed, and the probe in it. */
export interface World {
  ask<Name extends keyof Probe>(
    name: Name,
    ...values: Parameters<Probe[Name]>
  ): Promise<Awaited<ReturnType<Probe[Name]>>>;
  /** The document inside one of this one's frames. */
  enter(frame: number): Promise<World>;
  objectOf(element: number): Promise<string>;
  /** The frame element that holds this document. */
  holder?: Handle;
}

export interface Handle {
  world: World;
  number: number;
}

export interface Tab {
  id: string;
  page: Page;
  send: CDPSession['send'];
  top(): Promise<World>;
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

/** Talks to a tab over a session of its own, at a fraction of the cost of Playwright's locators. */
export async function attachTab(page: Page, watcher: Watcher): Promise<Tab> {
  const session = await watcher.patiently(page.context().newCDPSession(page));
  const worlds = new Map<string, Promise<World>>();
  const frames = new Set<string>();
  let askedToLeaveAt = 0;

  const send: CDPSession['send'] = (method, parameters) =>
    watcher.patiently(
      session.send(method, parameters).catch((error) => {
        throw new Moved(messageOf(error));
      }),
    );

  async function createWorld(frameId: string, holder?: Handle): Promise<World> {
    const { executionContextId: contextId } = await send('Page.createIsolatedWorld', {
      frameId,
      worldName: 'proof',
    });
    const { objectId } = (await send('Runtime.evaluate', { contextId, expression: probeSource })).result;

    async function call(name: string, values: unknown[], returnByValue: boolean) {
      const { result, exceptionDetails } = await send('Runtime.callFunctionOn', {
        objectId,
        functionDeclaration: 'function (name, values) { this.lookAfresh(); return this[name](...values) }',
        arguments: [{ value: name }, { value: values }],
        awaitPromise: true,
        userGesture: takeFocus.includes(name),
        returnByValue,
      }).catch((error) => {
        if (worlds.get(frameId) === created) worlds.delete(frameId);
        throw error;
      });
      if (!exceptionDetails) return result;
      const thrown = exceptionDetails.exception?.description ?? exceptionDetails.text;
      const [, selector] = /'matches' on 'Element': '(.*)' is not a valid selector/.exec(thrown) ?? [];
      throw selector ? new Stop('needs_person', `"${selector}" is not a CSS selector`) : new Moved(thrown);
    }

    const created = worlds.get(frameId);
    const world: World = {
      holder,
      ask: async (name, ...values) => (await call(name, values, true)).value,
      objectOf: async (element) => (await call('element', [element], false)).objectId ?? '',
      async enter(number) {
        const { node } = await send('DOM.describeNode', { objectId: await world.objectOf(number) });
        if (!node.frameId) throw new Moved('The frame is empty');
        return worldOf(node.frameId, { world, number });
      },
    };
    return world;
  }

  function worldOf(frameId: string, holder?: Handle): Promise<World> {
    const world = worlds.get(frameId) ?? createWorld(frameId, holder);
    worlds.set(frameId, world);
    world.catch(() => worlds.get(frameId) === world && worlds.delete(frameId));
    return world;
  }

  const [{ targetInfo }] = await Promise.all([
    send('Target.getTargetInfo'),
    send('Page.enable'),
    // Without this, each computed role builds the accessibility tree anew.
    send('Accessibility.enable'),
  ]);
  const id = targetInfo.targetId;

  function arrived({ frameId }: { frameId: string }): void {
    if (frameId === id) askedToLeaveAt = 0;
    watcher.changed();
  }
  session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
    if (frameId === id && disposition === 'currentTab') askedToLeaveAt = Date.now();
  });
  session.on('Page.frameNavigated', ({ frame }) => {
    worlds.delete(frame.id);
    if (frame.id === id) watcher.pageChanged();
    arrived({ frameId: frame.id });
  });
  session.on('Page.navigatedWithinDocument', arrived).on('Page.frameStoppedLoading', arrived);
  session.on('Page.domContentEventFired', watcher.changed);
  session.on('Page.frameAttached', ({ frameId }) => frames.add(frameId));

  return {
    id,
    page,
    send,
    top: () => worldOf(id),
    isLeaving: () => Date.now() - askedToLeaveAt < LEAVING_MS,
    hasFrame: (frameId) => frameId === id || frames.has(frameId),
  };
}
