import { counted } from '../../../shared/input/words.ts';
import type { StepOf } from '../../../shared/plan/step.ts';
import type { Target } from '../../../shared/plan/target.ts';
import { targetSentence } from '../../../shared/plan/target-sentence.ts';
import { textRules } from '../../../shared/plan/text-rules.ts';
import type { Handle, World } from '../browser/world.ts';
import { excerpt, listOf, matchesOf, textOf, whyMissing } from '../looking.ts';
import type { Scene } from '../scene.ts';
import { mismatch, Stop } from '../stop.ts';
import { settle, Unmet } from '../waiting.ts';
import { judgeAbsence } from './absence.ts';
import { theOne, waitFor } from './controls.ts';
import { reload } from './navigation.ts';

const { equals, tidy } = textRules();
const RELOAD_EVERY_MS = 1000;

/** Reads the target's text, or the page's, and returns what is wrong unless `sought` is there as wanted. */
async function lookForText(scene: Scene, top: World, sought: string, target: Target | undefined) {
  const scope = target && (await theOne(scene, top, target, { partial: true, empty: true }));
  if (scope instanceof Unmet) return scope;
  const { text, holder, isCutOff } = await textOf(scope?.world ?? top, scope?.number ?? null, sought);
  scene.subject = holder ?? scope;
  const quoted = `"${sought}"${target ? ` in ${targetSentence(target)}` : ''}`;
  return {
    shown: holder !== undefined,
    quoted,
    found: () =>
      isCutOff && !holder
        ? 'it cut off by the box around it'
        : excerpt(scene.stage.values.redact(tidy(text)), sought),
  };
}

export async function expectText(
  scene: Scene,
  { text, target, reload: reloads }: StepOf<'expect_text'>,
): Promise<void> {
  const deadline = Date.now() + scene.timeout;
  const look = async (top: World) => {
    const seen = await lookForText(scene, top, text, target);
    if (seen instanceof Unmet) return seen;
    return seen.shown || new Unmet(() => mismatch(seen.quoted, seen.found()));
  };
  for (;;) {
    const left = Math.max(deadline - Date.now(), 0);
    const turn = { ...scene, timeout: reloads ? Math.min(left, RELOAD_EVERY_MS) : left };
    try {
      return void (await waitFor(turn, look));
    } catch (error) {
      if (!reloads || Date.now() >= deadline || !(error instanceof Stop && error.verdict === 'failed'))
        throw error;
    }
    await reload(scene).catch(
      (error) => (error instanceof Stop && error.verdict === 'failed') || Promise.reject(error),
    );
    await settle(scene.visit, { timers: 500, requests: 2000 });
  }
}

export function expectNoText(scene: Scene, { text, target }: StepOf<'expect_no_text'>): Promise<void> {
  return judgeAbsence(scene, `no "${text}"`, async (top) => {
    const seen = await lookForText(scene, top, text, target);
    if (seen instanceof Unmet) return seen;
    return seen.shown ? mismatch(`no ${seen.quoted}`, seen.found()) : undefined;
  });
}

export async function expectVisible(scene: Scene, { target }: StepOf<'expect_visible'>): Promise<void> {
  scene.subject = await waitFor(scene, async (top) => {
    const [first] = await matchesOf(top, target, { partial: true });
    return first ?? new Unmet(() => whyMissing(top, target));
  });
}

export function expectHidden(
  scene: Scene,
  { target }: Pick<StepOf<'expect_hidden'>, 'target'>,
): Promise<void> {
  const expected = `no ${targetSentence(target, true)}`;
  return judgeAbsence(scene, expected, async (top) => {
    const { within } = target;
    const [scope] = within ? await matchesOf(top, within, { partial: true, empty: true }) : [];
    if (within && !scope) return new Unmet(() => whyMissing(top, within));
    const matches = await matchesOf(top, target, { partial: true });
    scene.subject = matches[0] ?? scope;
    return matches.length > 0 ? mismatch(expected, await listOf(matches)) : undefined;
  });
}

export async function expectCount(scene: Scene, { target, count }: StepOf<'expect_count'>): Promise<void> {
  if (count === 0) return expectHidden(scene, { target });
  const look = async (top: World) => {
    const matches = await matchesOf(top, target, { partial: true });
    scene.subject = matches[0];
    if (matches.length === count) return true;
    if (matches.length === 0) return new Unmet(() => whyMissing(top, target));
    return new Unmet(async () =>
      mismatch(
        `${counted(count, 'match', 'matches')} for ${targetSentence(target)}`,
        `${matches.length}: ${await listOf(matches)}`,
      ),
    );
  };
  // A list that is still filling passes through the right number on its way to a wrong one.
  await waitFor(scene, look);
  if (await settle(scene.visit, { timers: 500, requests: 2000 })) await waitFor(scene, look);
}

type State = Awaited<ReturnType<typeof stateOf>>;
const stateOf = ({ world, number }: Handle) => world.ask('stateOf', number);

/** `fault` says what was found, or nothing if the control is as expected. */
async function expectOf(
  scene: Scene,
  target: Target,
  expected: string,
  fault: (state: State) => string | undefined,
): Promise<void> {
  await waitFor(scene, async (top) => {
    const control = await theOne(scene, top, target);
    if (control instanceof Unmet) return control;
    const found = fault(await stateOf(control));
    return found && new Unmet(() => mismatch(`${targetSentence(target)} ${expected}`, found));
  });
}

export function expectValue(scene: Scene, { target, value }: StepOf<'expect_value'>): Promise<void> {
  return expectOf(scene, target, `to hold "${value}"`, ({ values, password }) => {
    if (password) scene.stage.values.keepSecret(value);
    if (values.some((held) => equals(held, value))) return undefined;
    if (values.length === 0) return 'that it is not a field';
    return password
      ? 'another password'
      : values[0]
        ? excerpt(scene.stage.values.redact(tidy(values[0])), value)
        : 'it empty';
  });
}

export function expectState(scene: Scene, { target, state }: StepOf<'expect_state'>): Promise<void> {
  return expectOf(scene, target, `to be ${state}`, ({ checked, disabled }) => {
    if (state.endsWith('checked') && checked === undefined) return "that it can't be checked";
    const actual = state.endsWith('checked')
      ? checked
        ? 'checked'
        : 'unchecked'
      : disabled
        ? 'disabled'
        : 'enabled';
    return actual === state ? undefined : `it ${actual}`;
  });
}

export async function expectUrl(scene: Scene, { contains }: StepOf<'expect_url'>): Promise<void> {
  const decoded = (text: string) =>
    text.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  await waitFor(scene, async (top) => {
    const address = await top.ask('address');
    const spellings = [address, decoded(address), decoded(address.replaceAll('+', ' '))];
    return (
      spellings.some((spelling) => spelling.toLowerCase().includes(contains.toLowerCase())) ||
      new Unmet(() => mismatch(`an address with "${contains}"`, address))
    );
  });
}
