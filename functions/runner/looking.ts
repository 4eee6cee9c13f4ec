import { clip, closest } from '../../shared/input/words.ts';
import type { Target } from '../../shared/plan/target.ts';
import { targetSentence } from '../../shared/plan/target-sentence.ts';
import type { Handle, World } from './browser/world.ts';
import type { Leeway } from './page/finding.ts';
import { Missing, Stop } from './stop.ts';

const MAX_LISTED = 5;

type Ranked = Handle & { rank: number };

/** Every visible match, in the order of the page, through frames and open shadow roots. */
export async function matchesOf(top: World, target: Target, leeway: Leeway = {}): Promise<Handle[]> {
  const { within, nth, ...own } = target;
  const scopes = within && (await matchesOf(top, within, { partial: true, empty: true }));
  const worlds = scopes ? [...new Set(scopes.map(({ world }) => world))] : [top];
  const numbersIn = (world: World) =>
    scopes?.filter((scope) => scope.world === world).map(({ number }) => number);
  const all = (
    await Promise.all(worlds.map((world) => search(world, own, numbersIn(world) ?? [null], leeway)))
  ).flat();
  const best = all.reduce((least, { rank }) => Math.min(least, rank), Number.POSITIVE_INFINITY);
  const matches = all.filter(({ rank }) => rank === best);
  return nth ? matches.slice(nth - 1, nth) : matches;
}

async function search(
  world: World,
  target: Target,
  scopes: (number | null)[],
  leeway: Leeway,
): Promise<Ranked[]> {
  const found = await world.ask('find', target, scopes, leeway);
  const expanded = found.map(async ({ number, rank }) =>
    rank === undefined
      ? search(await world.enter(number), target, [null], leeway)
      : [{ world, number, rank }],
  );
  return (await Promise.all(expanded)).flat();
}

/** What `look` finds in this document, and in each visible one inside it. */
export async function inEachWorld<T>(world: World, look: (world: World) => Promise<T>): Promise<T[]> {
  const [own, frames] = await Promise.all([look(world), world.ask('frames')]);
  const inner = await Promise.all(frames.map(async (frame) => inEachWorld(await world.enter(frame), look)));
  return [own, ...inner.flat()];
}

/** The visible text of an element or, with no number, a document; and where it shows `sought`, if it does. */
export async function textOf(
  world: World,
  number: number | null,
  sought?: string,
): Promise<{ text: string; holder?: Handle; isCutOff?: boolean }> {
  const own = await world.ask('read', number, sought);
  if (own.holder !== undefined) return { text: own.text, holder: { world, number: own.holder } };
  const framed = await Promise.all(
    own.frames.map(async (frame) => textOf(await world.enter(frame), null, sought)),
  );
  return {
    text: [own, ...framed].map(({ text }) => text).join(' '),
    holder: framed.find(({ holder }) => holder)?.holder,
    isCutOff: [own, ...framed].some(({ isCutOff }) => isCutOff),
  };
}

export async function listOf(matches: Handle[]): Promise<string> {
  const named = await Promise.all(
    matches.slice(0, MAX_LISTED).map(({ world, number }) => world.ask('describe', number)),
  );
  return [...named, ...(matches.length > MAX_LISTED ? [`${matches.length - MAX_LISTED} more`] : [])].join(
    '; ',
  );
}

export async function whyAmbiguous(target: Target, matches: Handle[]): Promise<Stop> {
  return new Stop(
    'needs_person',
    `${matches.length} elements match ${targetSentence(target)}: ${await listOf(matches)}. Say which, with nth, within or has_text`,
  );
}

/** Finds the outermost part of the target that is missing, and names what comes nearest to it. */
export async function whyMissing(top: World, target: Target): Promise<Stop> {
  const { within, nth, has_text, ...own } = target;
  const expected = targetSentence(target, true);
  if (within && (await matchesOf(top, within, { partial: true, empty: true })).length === 0)
    return whyMissing(top, within);
  for (const looser of [nth && { ...own, within, has_text }, has_text && { ...own, within }, within && own]) {
    const others = looser ? await matchesOf(top, looser) : [];
    if (others.length > 0) return new Missing(target, expected, `only ${await listOf(others)}`);
  }

  const alternatives = (await inEachWorld(top, (world) => world.ask('alternatives', own))).flat();
  const wordsOf = ({ role: _, ...words }: Target) => Object.values(words).join(' ');
  const nearest = closest(wordsOf(own) || (own.role ?? ''), alternatives.map(wordsOf), 3).flatMap((words) =>
    alternatives
      .filter((one) => wordsOf(one) === words)
      .slice(0, 1)
      .map((one) => targetSentence(one)),
  );
  return new Missing(
    target,
    expected,
    nearest.length > 0 ? `none; the nearest are ${nearest.join(', ')}` : 'none',
  );
}

const EXCERPT_LENGTH = 160;
const MAX_WORDS = 5000;

/** The part of a text that is most like what was sought, quoted. Redact the text first: this cuts it. */
export function excerpt(text: string, sought: string): string {
  if (text.length <= EXCERPT_LENGTH) return text ? `"${text}"` : 'no text';
  const words = text.split(' ', MAX_WORDS);
  const size = sought.split(/\s+/).length;
  const runs = words
    .map((_, at) => words.slice(at, at + size).join(' '))
    .filter((run) => run.length * 2 >= sought.length);
  const [nearest = ''] = closest(sought, runs, 1);
  const from = text.lastIndexOf(' ', Math.max(text.indexOf(nearest) - 50, 0)) + 1;
  const start = from > 20 ? from : 0;
  return `"${start > 0 ? '…' : ''}${clip(text.slice(start), EXCERPT_LENGTH)}"`;
}
