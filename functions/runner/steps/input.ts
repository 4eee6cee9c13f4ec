import type { FileChooser } from 'playwright-core';
import { closest } from '../../../shared/input/words.ts';
import { keyChord } from '../../../shared/plan/keys.ts';
import type { StepOf } from '../../../shared/plan/step.ts';
import { targetSentence } from '../../../shared/plan/target-sentence.ts';
import type { Handle } from '../browser/world.ts';
import type { Scene } from '../scene.ts';
import { Missing, mismatch, Stop, unlessMoved } from '../stop.ts';
import { settle, Unmet } from '../waiting.ts';
import { aimAt, blocked, clickOn, clickTarget, letPageAnswer, waitFor, withControl } from './controls.ts';
import { moveTo, pointOn } from './pointer.ts';

const stateOf = ({ world, number }: Handle) => world.ask('stateOf', number);

export async function click(scene: Scene, { target, dialog = 'accept' }: StepOf<'click'>): Promise<void> {
  scene.visit.state.answer = dialog;
  await clickTarget(scene, target);
  await letPageAnswer(scene);
}

export async function hover(scene: Scene, { target }: StepOf<'hover'>): Promise<void> {
  await withControl(scene, target, async (control) => {
    const point = await pointOn(control);
    return 'obstacle' in point ? blocked(target, point) : moveTo(scene.visit, point);
  });
  await letPageAnswer(scene);
}

export async function fill(scene: Scene, { target, value }: StepOf<'fill'>): Promise<void> {
  const { visit, stage } = scene;
  await withControl(scene, target, async (field) => {
    const [before, point] = await Promise.all([stateOf(field), aimAt(field, target, true)]);
    if (before.password) stage.values.keepSecret(value);
    if (point instanceof Unmet) return point;
    const ready = await field.world.ask('prepareToType', field.number, value);
    if ('obstacle' in ready) return blocked(target, ready);

    visit.inputGiven();
    if (ready.typing && value) await unlessMoved(typeText(scene, value));
    else if (ready.typing) await pressKey(scene, 'Delete');
    await letPageAnswer(scene);

    // A field may reshape what is typed, or move on when it is full. Only one that has lost it is wrong.
    const after = (await unlessMoved(stateOf(field)))?.values[0];
    const bare = (text = '') => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
    const lost =
      after !== undefined && bare(after) !== bare(value) && (after === before.values[0] || after === '');
    return lost ? blocked(target, { obstacle: "that it doesn't keep what is typed" }) : undefined;
  });
}

/** All at once, as a phone's keyboard does, with the key events that older pages wait for. */
async function typeText({ visit }: Scene, text: string): Promise<void> {
  const { send } = visit.tab();
  await Promise.all([
    send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Unidentified' }),
    send('Input.insertText', { text }),
    send('Input.dispatchKeyEvent', { type: 'keyUp', key: 'Unidentified' }),
  ]);
}

export async function select(scene: Scene, { target, option }: StepOf<'select'>): Promise<void> {
  const native = await withControl(scene, target, async (list) => {
    const point = await aimAt(list, target, true);
    if (point instanceof Unmet) return point;
    const choice = await list.world.ask('choose', list.number, option);
    if ('obstacle' in choice) return blocked(target, choice);
    if ('options' in choice) {
      const nearest = closest(option, choice.options, 5).map((name) => `"${name}"`);
      return new Unmet(
        () =>
          new Missing(
            { role: 'option', name: option },
            `the option "${option}" in ${targetSentence(target)}`,
            nearest.join(', ') || 'no options',
          ),
      );
    }
    return choice.native || ((await clickOn(scene, list, target)) ?? false);
  });
  scene.visit.inputGiven();
  if (!native) {
    const list = scene.subject;
    await clickTarget(scene, { role: 'option', name: option });
    scene.subject = list;
  }
  await letPageAnswer(scene);
}

export async function tick(scene: Scene, { do: verb, target }: StepOf<'tick' | 'untick'>): Promise<void> {
  const wanted = verb === 'tick';
  const box = await withControl(scene, target, async (control) => {
    const { checked } = await stateOf(control);
    if (checked === undefined) return blocked(target, { obstacle: "that it can't be ticked" });
    return (checked === wanted ? undefined : await clickOn(scene, control, target)) ?? control;
  });
  await letPageAnswer(scene);
  // A box that has gone with its row, or with the page, did its work.
  await waitFor(scene, async () =>
    (await unlessMoved(stateOf(box)))?.checked === !wanted
      ? new Unmet(() =>
          mismatch(`${targetSentence(target)} to be ${verb}ed`, 'that a click leaves it as it was'),
        )
      : undefined,
  );
}

export async function press(scene: Scene, { key, target }: StepOf<'press'>): Promise<void> {
  const chord = keyChord(key);
  if (!chord) throw new Stop('needs_person', `There is no key "${key}"`);
  if (target) {
    await withControl(scene, target, async (control) => {
      const point = await aimAt(control, target, true);
      if (point instanceof Unmet) return point;
      return (
        (await control.world.ask('focus', control.number)) ||
        blocked(target, { obstacle: 'that it takes no focus' })
      );
    });
  } else await settleForKeys(scene);
  await pressKey(scene, chord);
  await letPageAnswer(scene);
}

async function settleForKeys({ visit, timeout }: Scene): Promise<void> {
  await settle(
    visit,
    visit.state.inputs > 0 ? { timers: 500, requests: 2000 } : { timers: 2500, requests: timeout },
  );
}

async function pressKey({ visit }: Scene, chord: string): Promise<void> {
  visit.inputGiven();
  const { page } = visit.tab();
  await visit.patiently(
    page.keyboard.press(chord).catch((error) => page.isClosed() || Promise.reject(error)),
  );
}

export async function upload(scene: Scene, { target, name, text }: StepOf<'upload'>): Promise<void> {
  const { visit } = scene;
  const { page } = visit.tab();
  let chooser: FileChooser | undefined;
  const onChooser = (opened: FileChooser) => {
    chooser = opened;
    visit.changed();
  };
  page.on('filechooser', onChooser);
  try {
    await clickTarget(scene, target);
    const opened = await waitFor(
      scene,
      async () => chooser ?? blocked(target, { obstacle: 'that it asks for no file' }),
    );
    // With no type given, Playwright takes it from the name, as a browser does.
    await visit.patiently(opened.setFiles({ name, mimeType: '', buffer: Buffer.from(text) }));
  } finally {
    page.off('filechooser', onChooser);
  }
  await letPageAnswer(scene);
}

export async function remember(scene: Scene, { target, as }: StepOf<'remember'>): Promise<void> {
  const { values } = scene.stage;
  const read = async (element: Handle) => {
    const state = await stateOf(element);
    const value = state.values[0] ?? (await element.world.ask('copy', element.number));
    if (state.password) values.keepSecret(value);
    return value.trim()
      ? value
      : new Unmet(() => mismatch(`something to remember in ${targetSentence(target)}`, 'it empty'));
  };
  values.remember(as, await withControl(scene, target, read, { partial: true }));
}
