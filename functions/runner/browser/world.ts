import type { CDPSession } from 'playwright-core';
import { type Probe, probeSource } from '../page/probe.ts';
import { Moved, Stop } from '../stop.ts';

/** A frame of another origin may take the focus only at a visitor's hand. */
const takeFocus = ['prepareToType', 'choose', 'focus'];

/** One document, top or framed, and the probe in it. */
export interface World {
  /** Questions asked together travel together, in order: a trip costs more than most answers. */
  ask<Name extends keyof Probe>(
    name: Name,
    ...values: Parameters<Probe[Name]>
  ): Promise<Awaited<ReturnType<Probe[Name]>>>;
  /** The document inside one of this one's frames. */
  enter(frame: number): Promise<World>;
  /** The frame element that holds this document. */
  holder?: Handle;
}

export interface Handle {
  world: World;
  number: number;
}

interface Question {
  name: keyof Probe;
  values: unknown[];
  resolve(answer: never): void;
  reject(error: unknown): void;
}

const ANSWER_ALL = `async function (questions) {
  const answers = [];
  for (const [name, values] of questions) {
    this.lookAfresh();
    try { answers.push({ value: await this[name](...values) }) } catch (error) { answers.push({ thrown: String(error) }) }
  }
  return answers;
}`;

function failureOf(thrown: string): Error {
  const [, selector] = /'matches' on 'Element': '(.*)' is not a valid selector/.exec(thrown) ?? [];
  return selector ? new Stop('needs_person', `"${selector}" is not a CSS selector`) : new Moved(thrown);
}

/** The documents of one tab. Each gets its probe when it is first asked for. */
export function worldsOf(send: CDPSession['send']) {
  const worlds = new Map<string, Promise<World>>();

  function worldOf(frameId: string, holder?: Handle): Promise<World> {
    const known = worlds.get(frameId);
    if (known) return known;
    const forget = () => void (worlds.get(frameId) === world && worlds.delete(frameId));
    const world = create(frameId, holder, forget);
    worlds.set(frameId, world);
    world.catch(forget);
    return world;
  }

  async function create(frameId: string, holder: Handle | undefined, forget: () => void): Promise<World> {
    const { executionContextId: contextId } = await send('Page.createIsolatedWorld', {
      frameId,
      worldName: 'proof',
    });
    const { objectId } = (await send('Runtime.evaluate', { contextId, expression: probeSource })).result;
    const waiting: Question[] = [];

    async function sendWaiting(): Promise<void> {
      const questions = waiting.splice(0);
      try {
        const { result } = await send('Runtime.callFunctionOn', {
          objectId,
          functionDeclaration: ANSWER_ALL,
          arguments: [{ value: questions.map(({ name, values }) => [name, values]) }],
          awaitPromise: true,
          returnByValue: true,
          userGesture: questions.some(({ name }) => takeFocus.includes(name)),
        });
        for (const [index, { resolve, reject }] of questions.entries()) {
          const { value, thrown } = result.value[index];
          if (thrown === undefined) resolve(value as never);
          else reject(failureOf(thrown));
        }
      } catch (error) {
        forget();
        for (const { reject } of questions) reject(error);
      }
    }

    const world: World = {
      holder,
      ask: (name, ...values) =>
        new Promise((resolve, reject) => {
          if (waiting.push({ name, values, resolve, reject }) === 1) setImmediate(sendWaiting);
        }),
      async enter(number) {
        const functionDeclaration = `function () { return this.element(${number}) }`;
        const { result } = await send('Runtime.callFunctionOn', { objectId, functionDeclaration });
        const { node } = await send('DOM.describeNode', { objectId: result.objectId });
        if (!node.frameId) throw new Moved('The frame is empty');
        return worldOf(node.frameId, { world, number });
      },
    };
    return world;
  }

  return { of: worldOf, replaced: (frameId: string) => void worlds.delete(frameId) };
}
