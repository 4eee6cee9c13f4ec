import { randomUUID } from 'node:crypto';
import { noRoom } from './browser/room.ts';
import { inEachWorld } from './looking.ts';
import type { Stage } from './scene.ts';
import { siteFetch } from './site-fetch.ts';
import { Stop } from './stop.ts';

const TIMEOUT_MS = 5000;
/** What a wall or a gateway answers in the site's stead. A 500 is the site's own, and a real failure. */
const walls = [401, 403, 407, 429, 502, 503, 504];

/** Why a failure says nothing about the feature: the whole site is walled off or gone, or our own disk is full. */
export async function siteWideExcuse({ site, environment, visit }: Stage): Promise<Stop | undefined> {
  const cramped = noRoom();
  if (cramped) return cramped;
  const { page, refusal } = visit.traffic.latest;
  const hint = 'If a bot wall does that, let in the user agent ProofOfDone, or give it a header in proof.yml';
  if (page?.headers()['cf-mitigated'] || page?.headers()['x-amzn-waf-action'])
    return new Stop('not_checked', `The site answers with a challenge for bots. ${hint}`);
  if (!refusal) return undefined;
  try {
    const ask = (path: string) =>
      siteFetch(site, environment, path, { timeout: TIMEOUT_MS, context: visit.context });
    const [front, nowhere] = await Promise.all([ask('/'), ask(`/${randomUUID()}`)]);
    const walled = front.status === nowhere.status && walls.includes(front.status);
    return walled
      ? new Stop('not_checked', `The site answers ${front.status} to everything. ${hint}`)
      : undefined;
  } catch (error) {
    return error instanceof Stop && error.verdict === 'not_checked' ? error : undefined;
  }
}

export async function asksForPassword({ visit }: Stage): Promise<boolean> {
  return (await inEachWorld(await visit.tab().top(), (world) => world.ask('asksForPassword'))).includes(true);
}

/** Whether the page looks as it does to someone who has been signed out. */
export async function seemsSignedOut(stage: Stage): Promise<boolean> {
  const { traffic, state } = stage.visit;
  const refused = [...traffic.failedRequests].some((line) => line.endsWith('answered 401'));
  const signInOrigins = stage.site.accounts[stage.account?.name ?? '']?.origins ?? [];
  const sentToSignIn = signInOrigins.some((origin) =>
    state.strayed?.startsWith(`${new URL(origin).origin}/`),
  );
  return refused || sentToSignIn || (await asksForPassword(stage).catch(() => false));
}
