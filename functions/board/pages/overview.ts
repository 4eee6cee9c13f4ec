import { html } from 'hono/html';
import { counted } from '../../../shared/input/words.ts';
import { overviewOf } from '../../../shared/overview/overview.ts';
import { summaries } from '../../../shared/roll/history.ts';
import { nextNight } from '../../../shared/roll/nights.ts';
import { standings } from '../../../shared/roll/records.ts';
import type { Html } from '../../../shared/sheet/page.ts';
import { commitMark, lead, timeMark, verdictMark } from '../../../shared/sheet/parts.ts';
import { projectPath, sheetPath } from '../../../shared/sheet/paths.ts';
import { table } from '../../../shared/store/table.ts';
import type { Shown, Visit } from '../visit.ts';
import { verified } from './chain.ts';
import { slideOf, stillAsked } from './light-table.ts';
import { inline } from './markdown.ts';

const MAX_ALERTS = 5;

export type Standing = Awaited<ReturnType<typeof standingOf>>;

export async function standingOf(visit: Visit) {
  const { project, store, sight } = visit;
  const [{ deploy, pin, pause, link, deadTasks, alerts }, summary] = await Promise.all([
    overviewOf(store, project.id),
    table(store, summaries).get(project.id),
  ]);
  const known = await Promise.all(
    (summary?.wanting ?? []).map((subject) => table(store, standings).get(project.id, subject)),
  );
  const visible = await sight.only(
    known.filter((one) => one !== undefined),
    ({ last }) => last.issue,
  );
  const { problems: _, ...roll } = link ? await verified(visit, link, undefined) : {};
  const forMembers = <T>(value: T) => (sight.isMember ? value : undefined);
  return {
    project: project.id,
    live: pin?.to.commit ?? deploy?.commit ?? null,
    deployed: deploy ? { commit: deploy.commit, at: new Date(deploy.finishedAt).toISOString() } : null,
    pinned: pin
      ? {
          from: pin.from.commit,
          since: new Date(pin.at).toISOString(),
          roll: forMembers(pin.roll?.hash),
          undo: `@${pin.bot} rollback undo`,
        }
      : null,
    paused: pause
      ? { by: forMembers(pause.by), until: pause.until === null ? null : new Date(pause.until).toISOString() }
      : null,
    last_roll: 'hash' in roll ? roll : null,
    next_night: nextNight(Date.now(), project.time_zone),
    /** False for rolls made before the board was, until the next one. */
    summed_up: summary !== undefined,
    counts: forMembers(
      summary && {
        proven: summary.proven,
        failed: summary.failed,
        needs_person: summary.needsPerson,
        pending: summary.pending,
      },
    ),
    wanting: (await stillAsked(visit, visible)).map(slideOf),
    dead_tasks: forMembers(deadTasks) ?? [],
    alerts: forMembers(alerts.slice(0, MAX_ALERTS)) ?? [],
  };
}

/** The one thing to know first. */
function headline({ pinned, wanting, counts, last_roll, summed_up }: Standing): string {
  const failing = wanting.filter(({ verdict }) => verdict === 'failed').length;
  if (pinned) return 'Rolled back';
  if (failing > 0)
    return `${counted(failing === wanting.length ? Math.max(counts?.failed ?? 0, failing) : failing, 'issue fails', 'issues fail')}`;
  if (!last_roll) return 'No roll yet';
  if (!summed_up) return 'The next roll will sum things up';
  return last_roll.all_checked ? 'Nothing is failing' : 'Not everything could be checked';
}

export async function overviewPage(visit: Visit): Promise<Shown> {
  const standing = await standingOf(visit);
  const { id, time_zone } = visit.project;
  return {
    data: standing,
    title: id,
    body: html`${lead(id, headline(standing), `Times are in ${time_zone}.`)}${notices(visit, standing)}
<section class="card"><h2 class="unseen">Production</h2>${tiles(visit, standing)}</section>${lists(visit, standing)}`,
  };
}

export async function projectsPage(visits: Visit[]): Promise<Shown> {
  const [only] = visits;
  if (only && visits.length === 1) {
    const shown = await overviewPage(only);
    return { ...shown, data: { projects: [shown.data] } };
  }
  const all = await Promise.all(visits.map(async (visit) => ({ visit, standing: await standingOf(visit) })));
  const cards = all.map(
    ({ visit, standing }) =>
      html`<section class="card"><h2><a href="${visit.to(projectPath(standing.project))}">${standing.project}</a> <span class="soft">· ${headline(standing)}${standing.paused && ', paused'}</span></h2>${tiles(visit, standing)}</section>`,
  );
  return {
    data: { projects: all.map(({ standing }) => standing) },
    title: 'Projects',
    body: html`${lead('The board', 'Projects')}${only ? cards : html`<p class="card">GitLab shows you none of the projects here.</p>`}`,
  };
}

function notices({ project, to }: Visit, { pinned, paused, live }: Standing): Html {
  const zone = project.time_zone;
  return html`${
    pinned &&
    html`<section class="card notice failed"><h2>Traffic is pinned to ${commitMark(live ?? '')}</h2>
<p>${commitMark(pinned.from)} was rolled back at ${timeMark(pinned.since, zone)}, and later deploys get no traffic until one mends it. ${pinned.roll && html`<a href="${to(sheetPath(pinned.roll))}">See what broke</a>.`}</p>
<p>To undo, comment <code>${pinned.undo}</code></p></section>`
  }${
    paused &&
    html`<section class="card notice needs_person"><h2>Paused</h2><p>Nothing is merged, and nothing is rolled back unasked, until ${paused.until ? timeMark(paused.until, zone) : html`somebody comments <code>resume</code>`}.${paused.by && ` ${paused.by} paused it.`}</p></section>`
  }`;
}

function tiles(
  { project, to }: Visit,
  { live, deployed, pinned, last_roll: roll, next_night, counts }: Standing,
): Html {
  const zone = project.time_zone;
  const tile = (name: string, value: Html | string, more?: Html | string | null) =>
    html`<div><dt class="label">${name}</dt><dd>${value}<small>${more}</small></dd></div>`;
  const since = pinned ? 'pinned' : deployed && html`deployed ${timeMark(deployed.at, zone)}`;
  return html`<dl class="tiles">
  ${tile('Live', live ? commitMark(live) : 'unknown', since)}
  ${tile('Last roll', roll ? html`<a href="${to(sheetPath(roll.hash))}">${roll.tally ?? `Roll ${roll.sequence}`}</a>` : 'none yet', roll?.at && timeMark(roll.at, zone))}
  ${tile('Next roll', next_night.slice(11, 16), `on ${next_night.slice(0, 10)}, or at a deploy`)}
  ${counts && tile('Proven', html`<a href="${to(projectPath(project.id, 'light-table'))}">${counted(counts.proven, 'plan')}</a>`, counts.pending > 0 ? `${counts.pending} pending` : 'none pending')}
</dl>`;
}

function lists({ project, to }: Visit, { wanting, counts, summed_up, dead_tasks, alerts }: Standing): Html {
  const when = (at: string | number) => html`<small class="soft">${timeMark(at, project.time_zone)}</small>`;
  const more = (counts?.failed ?? 0) + (counts?.needs_person ?? 0) - wanting.length;
  const issues = wanting.map(
    ({ verdict, subject, source, title, at }) =>
      html`<li>${verdictMark(verdict)}<a href="${to(projectPath(project.id, 'history', subject))}">${source !== title && `${source} `}${title}</a>${when(at)}</li>`,
  );
  return html`<section class="card"><h2>Needs a person</h2>${wanting.length > 0 ? html`<ul class="rows">${issues}</ul>` : html`<p class="soft">${summed_up ? 'Nothing does.' : 'Not known yet.'}</p>`}${
    wanting.length >= 20 &&
    more > 0 &&
    html`<p class="soft">And ${more} more, which have our labels in GitLab.</p>`
  }</section>
${
  dead_tasks.length > 0 &&
  html`<section class="card notice failed"><h2>Dead tasks</h2><ul class="rows plain">${dead_tasks.map(
    ({ worker, body, error, at }) =>
      html`<li><span><b>${worker}</b> gave up: ${error}<br><code class="soft">${body}</code></span> ${when(at)}</li>`,
  )}</ul></section>`
}${
  alerts.length > 0 &&
  html`<section class="card"><h2>Recent alerts</h2><ul class="rows plain">${alerts.map(
    ({ text, at, sent }) =>
      html`<li><span>${inline(text.split('\n')[0] ?? '')}${!sent && html` <span class="soft">(not sent)</span>`}</span> ${when(at)}</li>`,
  )}</ul></section>`
}`;
}
