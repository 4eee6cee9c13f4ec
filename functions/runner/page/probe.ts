import type { Target } from '../../../shared/plan/target.ts';
import { textRules } from '../../../shared/plan/text-rules.ts';
import { camouflage } from './camouflage.ts';
import { cropping } from './cropping.ts';
import { finding, type Leeway } from './finding.ts';
import { handling, type Point } from './handling.ts';
import { hiding } from './hiding.ts';
import { naming } from './naming.ts';
import { outlining } from './outlining.ts';
import { reading } from './reading.ts';
import { sight } from './sight.ts';
import { stillness } from './stillness.ts';

const factories = {
  textRules,
  cropping,
  sight,
  camouflage,
  reading,
  naming,
  finding,
  handling,
  stillness,
  hiding,
  outlining,
};

export type Probe = ReturnType<typeof assemble>;

/** All that the runner can ask of one document. Elements travel as numbers. */
function assemble(make: typeof factories) {
  const rules = make.textRules();
  const sight = make.sight(make.cropping);
  const camouflage = make.camouflage(sight);
  const reading = make.reading(rules, sight, camouflage);
  const naming = make.naming(rules, sight, reading);
  const finding = make.finding(rules, sight, reading, naming);
  const handling = make.handling(rules, sight, reading, naming);
  const stillness = make.stillness(sight);
  const hiding = make.hiding(sight);
  const outlining = make.outlining(rules, sight, naming);

  const known: Element[] = [];
  const numbers = new Map<Element, number>();
  function numberOf(element: Element): number {
    if (!numbers.has(element)) numbers.set(element, known.push(element) - 1);
    return numbers.get(element) ?? 0;
  }
  /** With no number, the whole document. */
  function element(number: number | null): Element {
    const found = number === null ? document.documentElement : known[number];
    if (!found?.isConnected) throw new Error('The element is gone');
    return found;
  }

  function reveal(shown: Element): void {
    const face = sight.faceOf(shown) ?? shown;
    const { top, bottom, height } = face.getBoundingClientRect();
    const inView = height > innerHeight ? top < innerHeight && bottom > 0 : top >= 0 && bottom <= innerHeight;
    // A scrolling box inside the page may still hide it; "nearest" moves only what has to.
    if (height <= innerHeight || !inView)
      face.scrollIntoView({
        block: inView ? 'nearest' : height > innerHeight ? 'start' : 'center',
        inline: 'nearest',
        behavior: 'instant',
      });
  }

  return {
    element,
    lookAfresh() {
      sight.lookAfresh();
      camouflage.lookAfresh();
    },
    address: () => location.href,
    tabStorage: (): [string, string][] => Object.entries(sessionStorage),

    find(target: Target, scopes: (number | null)[], leeway: Leeway) {
      return finding
        .find(target, scopes.map(element), leeway)
        .map((match) => ({ number: numberOf(match.element), rank: match.rank }));
    },
    alternatives: finding.alternatives,
    describe: (number: number) => naming.describe(element(number)),
    frames: () =>
      sight
        .descendantsOf(element(null))
        .filter((one) => finding.isFrame(one) && sight.isVisible(one))
        .map(numberOf),

    /** The visible text, the smallest element that shows `sought`, and the frames to read as well. */
    read(number: number | null, sought?: string) {
      const passage = reading.read(element(number), true);
      const text = reading.clean(passage.text);
      const shows = (part: string) => sought !== undefined && rules.contains(part, sought);
      const isThere = shows(text);
      // The text that is returned stays whole, since half a secret would not be redacted.
      const inSight = isThere ? reading.withoutCutWords(passage) : '';
      const holder =
        isThere && passage.spans.find(({ start, end }) => shows(reading.clean(inSight.slice(start, end))));
      const frames = passage.spans.filter(
        (span) => finding.isFrame(span.element) && sight.isVisible(span.element),
      );
      return {
        text,
        holder: holder ? numberOf(holder.element) : undefined,
        isCutOff: isThere && !holder,
        frames: frames.map((span) => numberOf(span.element)),
      };
    },
    /** As a person would copy it. */
    copy: (number: number) =>
      rules.tidy(
        reading
          .textOf(element(number))
          .replace(/\u2063+/g, (gap, at, text) =>
            [text.charAt(at - 1), text.charAt(at + gap.length)].every(rules.isWordCharacter) ? ' ' : '',
          ),
      ),

    stateOf: (number: number) => handling.stateOf(element(number)),
    wiringOf: (number: number) => handling.wiringOf(element(number)),
    reach(number: number, forTyping: boolean) {
      stillness.finishBriefAnimations();
      return handling.reach(element(number), forTyping);
    },
    guardPress: (number: number) => handling.guardPress(element(number)),
    pressMissed: handling.pressMissed,
    prepareToType: (number: number, value: string) => handling.prepareToType(element(number), value),
    choose: (number: number, option: string) => handling.choose(element(number), option),
    focus: (number: number) => handling.focus(element(number)),
    asksForPassword: () =>
      sight
        .descendantsOf(element(null))
        .some((one) => one.matches('input[type=password i]') && sight.isVisible(one)),

    /** Where a frame's content starts, and whether a point in it is clear of this document's own things. */
    frameCorner(number: number, point?: Point) {
      const frame = element(number);
      const [{ x, y, width }, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
      const scale = frame instanceof HTMLElement ? Math.round((100 * width) / frame.offsetWidth) / 100 : 1;
      const corner = {
        x: x + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
        y: y + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale,
        scale,
      };
      const root = frame.getRootNode() as Document | ShadowRoot;
      const hit = point && root.elementFromPoint(corner.x + point.x * scale, corner.y + point.y * scale);
      return { ...corner, cover: hit && hit !== frame ? naming.describe(hit) : undefined };
    },

    /** After the tasks that are already queued: whether it is still being read, or has a timer to come. */
    async activity(longestTimer: number) {
      await new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = resolve;
        port2.postMessage(null);
      });
      stillness.finishBriefAnimations();
      // Fonts start to load only once the page is laid out.
      document.documentElement?.getBoundingClientRect();
      return {
        parsing: document.readyState === 'loading',
        fonts: document.fonts.status === 'loading',
        timer: !dispatchEvent(new CustomEvent('proof:timer', { detail: longestTimer, cancelable: true })),
      };
    },

    reveal: (number: number) => reveal(element(number)),
    boxOf: (number: number) => hiding.plain(sight.boxOf(sight.faceOf(element(number)) ?? element(number))),
    hold: stillness.hold,
    release: stillness.release,
    secretBoxes: hiding.secretBoxes,
    masked: (number: number) => ({
      boxes: hiding.boxesOf(element(number)),
      texts: [
        element(number),
        ...reading.innermost(reading.read(element(number)), (text) => text.trim() !== ''),
      ].flatMap((one) => [rules.tidy(reading.textOf(one)), ...handling.stateOf(one).values]),
    }),
    /** A phone may show only a part of the window that the page is laid out in. */
    view: () => ({
      x: visualViewport?.offsetLeft ?? 0,
      y: visualViewport?.offsetTop ?? 0,
      scale: visualViewport?.scale ?? 1,
    }),

    outline: () =>
      outlining.outline(element(null)).map(({ element: one, ...node }) => ({ node, number: numberOf(one) })),
  };
}

const sources = Object.entries(factories).map(([name, factory]) => `${name}: ${factory}`);

/** An expression that makes a probe. */
export const probeSource = `(${assemble})({ ${sources.join(', ')} })`;
