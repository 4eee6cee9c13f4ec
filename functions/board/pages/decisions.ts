import { html } from 'hono/html';
import { fixesOf, type Judgement, judgements } from '../../../shared/fix/records.ts';
import type { Entry, Roll } from '../../../shared/roll/roll.ts';
import type { Html } from '../../../shared/sheet/page.ts';
import { commitMark, timeMark } from '../../../shared/sheet/parts.ts';
import { sheetPath } from '../../../shared/sheet/paths.ts';
import { table } from '../../../shared/store/table.ts';
import { type Rollback, rollbacks, type TrafficEvent } from '../../../shared/traffic/records.ts';
import type { Visit } from '../visit.ts';
import { conditionsTable, inline } from './markdown.ts';

const eventWords: Record<TrafficEvent['what'], string> = {
  refused: 'Not rolled back: a person is needed',
  rehearsed: 'A dry run, so traffic was left alone',
  intended: 'Decided to roll back',
  moved: 'Traffic moved back',
  confirmed: 'Seen to help',
  unconfirmed: 'Not seen to help',
  kept: 'A later deploy was kept from going live',
  'called-off': 'Called off',
  'put-back': 'It did not help, so traffic was put back',
  undone: 'Undone by a person',
  released: 'The pin was released',
  'taken-over': 'Somebody moved traffic',
};

const outcomeWords: Record<Judgement['outcome'], string> = {
  merging: 'is being merged',
  merged: 'was merged',
  refused: 'waits for a person',
  closed: 'was settled by a person',
};

export type Decisions = Awaited<ReturnType<typeof decisionsOn>>;

/** The tables that were recorded beside a roll, for these of its plans. They name revisions and files, so they are for members. */
export async function decisionsOn({ project, store, sight }: Visit, roll: Roll, entries: Entry[]) {
  if (!sight.isMember) return { rollback: undefined, guard: [] };
  const failing = entries.flatMap(({ issue, verdict }) => (issue && verdict === 'failed' ? issue : []));
  const fixes = (await Promise.all(failing.map((issue) => fixesOf(store, project.id, issue)))).flat();
  const branches = fixes.flatMap((fix) => (fix.roll === roll.hash && fix.proposal?.branch) || []);
  const judged = await Promise.all(
    branches.map((branch) => table(store, judgements).get(project.id, branch)),
  );
  return {
    rollback: await table(store, rollbacks).get(project.id, roll.id),
    guard: judged.filter((one) => one !== undefined),
  };
}

/** The table comes after the plans, and what became of traffic can't wait that long. */
export function decisionNotice({ rollback }: Decisions): Html {
  const told = rollback?.events.filter(
    ({ what }) => !['intended', 'confirmed', 'kept'].includes(what) || rollback.events.length === 1,
  );
  return html`${told && html`<p class="card notice needs_person"><b>${told.map(({ what }) => `${eventWords[what]}. `)}</b><a href="#rollback">See why</a></p>`}`;
}

export function decisionCards(visit: Visit, { rollback, guard }: Decisions): Html {
  return html`${rollback && rollbackCard(visit, rollback)}${guard.map(
    ({ mergeRequest, issue, outcome, head, conditions }) =>
      html`<section class="card"><h2>The guard</h2><p>!${mergeRequest}, the fix for #${issue}, ${outcomeWords[outcome]} at ${commitMark(head)}.</p>${conditions.length > 0 && conditionsTable(conditions)}</section>`,
  )}`;
}

function rollbackCard({ project, to }: Visit, { events, conditions }: Rollback): Html {
  const row = ({ what, at, why, roll }: TrafficEvent) =>
    html`<li><span>${roll ? html`<a href="${to(sheetPath(roll))}">${eventWords[what]}</a>` : eventWords[what]}${why && html`: ${inline(why)}`}</span> <small class="soft">${timeMark(at, project.time_zone)}</small></li>`;
  return html`<section class="card" id="rollback"><h2>Rollback</h2><ol class="rows plain">${events.slice(-20).map(row)}</ol>${conditionsTable(conditions)}</section>`;
}
