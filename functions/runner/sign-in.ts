import { originsOf } from '../../shared/config/config.ts';
import { clip } from '../../shared/input/words.ts';
import { writtenPassword } from '../../shared/plan/review-steps.ts';
import { isPositiveAssertion, type Step } from '../../shared/plan/step.ts';
import { referencesIn } from '../../shared/plan/values.ts';
import { sentenceOf } from '../../shared/plan/write-sentence.ts';
import type { AnswerOf, Session } from '../../shared/runner/runner.ts';
import { mayOpen } from './browser/reach.ts';
import { asksForPassword, siteWideExcuse } from './excuses.ts';
import type { Stage } from './scene.ts';
import { asStop } from './stage.ts';
import { open } from './steps/navigation.ts';
import { openFirstPage, perform, sceneFor } from './steps/perform.ts';
import { Stop } from './stop.ts';
import { settle, Unmet, until } from './waiting.ts';

/** A witness held a moment ago, so it needs no long wait to show whether it still does. */
const WITNESS_MS = 1000;

/** Runs an account's steps, with no frames, and returns the session that they leave. */
export async function signIn(stage: Stage, account: string, steps: Step[]): Promise<AnswerOf<'signIn'>> {
  let at = '';
  for (const password of steps.map(writtenPassword)) if (password) stage.values.keepSecret(password);
  try {
    for (const step of steps) {
      at = ` at ${sentenceOf(step)}`;
      const scene = sceneFor(stage, step);
      await openFirstPage(scene, step);
      await perform(scene, step);
    }
    at = '';
    return { session: await sessionAfter(stage, steps) };
  } catch (error) {
    const stop = (await siteWideExcuse(stage)) ?? asStop(error);
    return {
      failure: clip(stage.values.redact(`Signing in as ${account} failed${at}: ${stop.message}.`), 1000),
    };
  }
}

async function sessionAfter(stage: Stage, steps: Step[]): Promise<Session> {
  const { visit, site } = stage;
  const scene = sceneFor(stage);
  const here = () => visit.tab().page.url();
  const closing = steps.slice(steps.findLastIndex((step) => !isPositiveAssertion(step)) + 1);
  await settle(visit, { timers: 1000, requests: scene.timeout });

  // With no assertion of its own, a sign-in has worked once it is back on the site and asks for nothing more.
  await until(visit, scene.timeout, async () => {
    const refused = (visit.traffic.latest.page?.status() ?? 0) >= 400 && closing.length === 0;
    const doubt = !mayOpen(here(), originsOf(site))
      ? 'it never came back to the site'
      : refused
        ? `the site answered ${visit.traffic.latest.page?.status()}`
        : closing.length === 0 && (await asksForPassword(stage)) && 'the page still asks for a password';
    return doubt && new Unmet(() => new Stop('not_checked', doubt));
  });

  // The page that a form was posted to, or that took a one-time code, can't be opened again.
  const status = visit.traffic.latest.page?.request().method() === 'GET' ? await open(scene, here()) : 405;
  if ((status ?? 200) >= 400 || (await asksForPassword(stage))) await open(scene, '/');
  await settle(visit, { timers: 1000, requests: scene.timeout });

  const witnesses: Step[] = [];
  for (const step of closing.filter(
    (one) => !('file' in one) && referencesIn(one).every(({ kind }) => kind === 'secret'),
  )) {
    const holds = await perform({ ...scene, timeout: WITNESS_MS }, step).then(
      () => true,
      () => false,
    );
    if (holds) witnesses.push(step);
  }
  return {
    ...(await visit.patiently(visit.context.storageState({ indexedDB: true }))),
    tabStorage: await (await visit.tab().top()).ask('tabStorage'),
    landing: here(),
    witnesses,
  };
}
