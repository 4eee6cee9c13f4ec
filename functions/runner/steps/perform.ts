import { DEFAULT_TIMEOUT_MS, type Step, type StepOf, type Verb } from '../../../shared/plan/step.ts';
import { fillStep } from '../../../shared/plan/values.ts';
import type { Scene, Stage } from '../scene.ts';
import { resumeSession } from './account.ts';
import {
  expectCount,
  expectHidden,
  expectNoText,
  expectState,
  expectText,
  expectUrl,
  expectValue,
  expectVisible,
} from './assertions.ts';
import { calendarEvent, download, fileContains } from './files.ts';
import { click, fill, hover, press, remember, select, tick, upload } from './input.ts';
import { back, goto, reload } from './navigation.ts';
import { expectResponse } from './response.ts';

/** However short the timeout, a page gets this long to answer before it counts as hung. */
const MIN_PATIENCE_MS = 4000;

const steps: { [V in Verb]: (scene: Scene, step: StepOf<V>) => Promise<void> } = {
  goto,
  reload,
  back,
  click,
  hover,
  fill,
  select,
  tick,
  untick: tick,
  press,
  upload,
  remember,
  download,
  sign_in: (scene, step) =>
    resumeSession(scene, step, (witness) => perform(sceneFor(scene.stage, witness), witness)),
  expect_text: expectText,
  expect_no_text: expectNoText,
  expect_visible: expectVisible,
  expect_hidden: expectHidden,
  expect_value: expectValue,
  expect_count: expectCount,
  expect_state: expectState,
  expect_url: expectUrl,
  expect_response: expectResponse,
  file_contains: fileContains,
  calendar_event: calendarEvent,
};

export function sceneFor(stage: Stage, step?: Step): Scene {
  const { visit, site } = stage;
  const timeout = step?.timeout_ms ?? site.timeout_ms ?? DEFAULT_TIMEOUT_MS;
  Object.assign(visit.state, { patience: Math.max(2 * timeout, MIN_PATIENCE_MS), answer: 'accept' });
  return { stage, visit, timeout };
}

/** Does one step, or throws why the check stops there. */
export async function perform<V extends Verb>(scene: Scene, step: StepOf<V> & { do: V }): Promise<void> {
  await steps[step.do](scene, fillStep(step, scene.stage.values.resolve));
}

/** A step that needs a page, when none is open yet, gets the front page. */
export async function openFirstPage(scene: Scene, step: Step): Promise<void> {
  const isBlank = scene.visit.context.pages().every((page) => page.url() === 'about:blank');
  if (isBlank && !['goto', 'sign_in', 'expect_response'].includes(step.do)) await goto(scene, { path: '/' });
}
