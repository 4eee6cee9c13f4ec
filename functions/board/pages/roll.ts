import { html } from 'hono/html';
import { readIntact } from '../../../shared/blobs/blobs.ts';
import type { Reply } from '../../../shared/function/wrapper.ts';
import { spending } from '../../../shared/model/spending.ts';
import { type Entry, framesOf, type Roll, type Walked, withResult } from '../../../shared/roll/roll.ts';
import { tallyOf, worstFirst } from '../../../shared/roll/verdict.ts';
import { framePath, projectPath, sheetPath } from '../../../shared/sheet/paths.ts';
import { footprintOf, sheetPage } from '../../../shared/sheet/sheet.ts';
import { table } from '../../../shared/store/table.ts';
import { asSeen } from '../access.ts';
import { olderLink, type Shown, Unseen, type Visit } from '../visit.ts';
import { decisionCards, decisionNotice, decisionsOn } from './decisions.ts';

const PLANS_A_PAGE = 12;

/** Stands for a plan on the light table: its last frame. */
export const COVER = 'cover.png';

const NO_COVER = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 90"><text x="80" y="48" font-family="sans-serif" font-size="7" text-anchor="middle" fill="#aaa397">For members only</text></svg>`;

async function walkedIn({ sight, blobs }: Visit, entries: Entry[]): Promise<Walked[]> {
  const visible = await sight.only(entries, ({ issue }) => issue);
  return Promise.all(visible.map(async (entry) => asSeen(sight, await withResult(blobs, entry))));
}

export async function rollPage(visit: Visit, roll: Roll): Promise<Shown> {
  const { project, store, sight, query, to } = visit;
  const subject = query.get('plan');
  const entries = worstFirst(roll.entries.filter((entry) => entry.subject === (subject ?? entry.subject)));
  const start = Math.max(Math.trunc(Number(query.get('after'))) || 0, 0);
  const end = start + PLANS_A_PAGE;
  const plans = await walkedIn(visit, entries.slice(start, end));
  if (subject !== null && plans.length === 0) throw new Unseen();

  const { entries: _, ...seal } = roll;
  const sheet = {
    roll: seal,
    plans,
    timeZone: project.time_zone,
    // The sums are over plans that a visitor may not know of.
    tally: tallyOf(sight.isMember ? entries : plans),
    footprint: sight.isMember
      ? footprintOf(roll, await table(store, spending).get(project.id, roll.id))
      : undefined,
  };
  const decisions = await decisionsOn(visit, roll, plans);
  const next = end < entries.length ? String(end) : undefined;
  const links = {
    frame: (plan: Walked, name: string) => to(framePath(roll.hash, plan.subject, name)),
    history: (plan: Walked) => to(projectPath(project.id, 'history', plan.subject)),
    previous: roll.previous ? to(sheetPath(roll.previous)) : undefined,
  };
  const whole =
    subject !== null &&
    roll.entries.length > 1 &&
    html`<p class="more"><a href="${to(sheetPath(roll.hash))}">The whole roll →</a></p>`;
  return {
    data: { ...seal, tally: sheet.tally, footprint: sheet.footprint, plans, ...decisions, next },
    ...sheetPage(sheet, links, {
      before: decisionNotice(decisions),
      after: html`${olderLink(query, next, 'More plans')}${whole}${decisionCards(visit, decisions)}`,
    }),
  };
}

/** A frame's name is no pass: it is served only as part of a check that the viewer may see. */
export async function frameOf(visit: Visit, roll: Roll, name: string): Promise<Reply> {
  const [plan] = await walkedIn(
    visit,
    roll.entries.filter(({ subject }) => subject === visit.query.get('plan')),
  );
  if (!plan) throw new Unseen();
  const cover = plan.checks.flatMap(({ steps }) => steps.flatMap(({ frame }) => frame ?? [])).at(-1);
  if (name === COVER && !cover)
    return { status: 200, headers: { 'content-type': 'image/svg+xml' }, body: NO_COVER };
  const frame = name === COVER ? cover : framesOf(plan).find((one) => one === name);
  if (!frame) throw new Unseen();
  const headers = { 'content-type': 'image/png', 'cache-control': 'private, max-age=3600' };
  return { status: 200, headers, body: await readIntact(visit.blobs, frame) };
}
