import { accountNamed } from '../../../shared/config/config.ts';
import type { StepOf } from '../../../shared/plan/step.ts';
import type { Session } from '../../../shared/runner/runner.ts';
import type { Scene } from '../scene.ts';
import { Stop } from '../stop.ts';
import { open } from './navigation.ts';

/** Puts the roll's session into this context, and opens the page that a signed-in visitor starts on. */
export async function resumeSession(
  scene: Scene,
  { account }: StepOf<'sign_in'>,
  witness: (step: Session['witnesses'][number]) => Promise<void>,
): Promise<void> {
  const { stage, visit } = scene;
  const name = accountNamed(stage.site, account);
  const session = name && stage.sessions[name];
  if (!name || !session) throw new Stop('not_checked', `The config has no account "${account}"`);

  // What a guest has gathered, such as a basket, survives signing in. Another account's doesn't.
  const { cookies, origins, tabStorage, landing, witnesses } = session;
  const kept = stage.account ? [] : await visit.context.cookies();
  if (stage.account || origins.length > 0)
    await visit.patiently(visit.context.setStorageState({ cookies: [...kept, ...cookies], origins }));
  else await visit.context.addCookies(cookies);
  for (const token of tokensOf(session)) stage.values.keepMasked(token);
  stage.account = { name, expired: true };

  const { send } = visit.tab();
  const source = `if (window === top) for (const [key, value] of ${JSON.stringify(tabStorage)}) sessionStorage.setItem(key, value)`;
  const script = tabStorage.length > 0 && (await send('Page.addScriptToEvaluateOnNewDocument', { source }));
  try {
    const status = await open(scene, landing);
    const arrived = new URL(visit.tab().page.url()).pathname === new URL(landing).pathname;
    if (!arrived || status === 401 || status === 403)
      throw new Stop('failed', `${landing} turned the session away`);
    for (const step of witnesses) await witness(step);
    stage.account.expired = false;
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    stage.account.expired = error.verdict !== 'not_checked';
    throw new Stop('not_checked', `Signing in as ${name} did not last: ${error.message}`);
  } finally {
    if (script)
      await send('Page.removeScriptToEvaluateOnNewDocument', { identifier: script.identifier }).catch(
        () => {},
      );
  }
}

/** A session's long values are its keys, and a page may echo them into an address or an error. */
function tokensOf({ cookies, origins, tabStorage }: Session): string[] {
  const stored = [...cookies, ...origins.flatMap(({ localStorage }) => localStorage)].map(
    ({ value }) => value,
  );
  return [...stored, ...tabStorage.map(([, value]) => value)].filter(
    (value) => /^[\w.~%+/=:|-]{16,2000}$/.test(value) && /\d/.test(value),
  );
}
