import { html } from 'hono/html';
import { savedPlans } from '../../../shared/issue/records.ts';
import { verdictsIn, withVerdict } from '../../../shared/roll/history.ts';
import { type Standing, standings } from '../../../shared/roll/records.ts';
import { tallyOf } from '../../../shared/roll/verdict.ts';
import type { Html } from '../../../shared/sheet/page.ts';
import { lead, timeMark, verdictMark } from '../../../shared/sheet/parts.ts';
import { framePath, projectPath } from '../../../shared/sheet/paths.ts';
import { table } from '../../../shared/store/table.ts';
import { olderLink, type Shown, type Visit } from '../visit.ts';
import { COVER } from './roll.ts';

const SLIDES_A_PAGE = 36;

export type Slide = ReturnType<typeof slideOf>;

export function slideOf({ subject, last, proven, recent, at }: Standing) {
  const verdicts = verdictsIn(recent ?? withVerdict('', last));
  return {
    subject,
    source: last.source,
    title: last.title,
    verdict: last.verdict,
    at,
    recent: verdicts,
    /** The share of its recent verdicts on which the tries disagreed. */
    flaky: verdicts.filter(({ flaky }) => flaky).length / verdicts.length,
    last_held: proven
      ? { at: proven.at ?? (last.verdict === 'held' ? at : null), roll: proven.roll, commit: proven.commit }
      : null,
  };
}

/** Leaves out what has been retired, accepted or superseded. */
export async function stillAsked({ project, store }: Visit, known: Standing[]): Promise<Standing[]> {
  const saved = await Promise.all(
    known.map(({ last }) => (last.issue ? table(store, savedPlans).get(project.id, last.issue) : undefined)),
  );
  return known.filter(
    ({ last }, index) => !saved[index]?.ending && (saved[index]?.plan ?? last.plan) === last.plan,
  );
}

export async function lightTablePage(visit: Visit): Promise<Shown> {
  const { project, store, sight, query } = visit;
  const { records, next } = await table(store, standings).page(SLIDES_A_PAGE, query.get('after'), project.id);
  const proven = records.filter(({ proven, last }) => proven?.plan === last.plan);
  const plans = (await stillAsked(visit, await sight.only(proven, ({ last }) => last.issue))).map(slideOf);
  const empty = next
    ? 'None of these issues is on it.'
    : 'Nothing here has held yet. A plan joins once it has held twice.';
  return {
    data: { project: project.id, plans, next },
    title: `Light table of ${project.id}`,
    body: html`${lead(project.id, 'Light table', 'What has been proven, newest first. All of it is replayed every night.')}
${plans.length > 0 ? html`<ul class="slides">${plans.map((plan) => slide(visit, plan))}</ul>` : html`<p class="card">${empty}</p>`}${olderLink(query, next)}`,
  };
}

export function ticks(recent: Slide['recent']): Html {
  return html`<div class="ticks" role="img" aria-label="Recent verdicts: ${tallyOf(recent)}">${recent.map(
    ({ verdict, flaky }) => html`<i class="${verdict}${flaky ? ' flaky' : ''}"></i>`,
  )}</div>`;
}

export function flakiness({ flaky }: Slide): string {
  return flaky > 0 ? `${Math.ceil(flaky * 100)}% flaky` : 'steady';
}

function slide({ project, to }: Visit, plan: Slide): Html {
  const { subject, source, title, verdict, recent, last_held: held } = plan;
  return html`<li>${held?.roll && html`<img src="${to(framePath(held.roll, subject, COVER))}" alt="" loading="lazy">`}
  <h2><a href="${to(projectPath(project.id, 'history', subject))}">${source !== title && html`<span class="soft">${source}</span> `}${title}</a></h2>
  ${ticks(recent)}
  <p>${verdictMark(verdict)}<span class="soft">${flakiness(plan)}</span></p>
  ${held?.at && html`<p class="soft"><span>Last held</span> ${timeMark(held.at, project.time_zone)}</p>`}</li>`;
}
