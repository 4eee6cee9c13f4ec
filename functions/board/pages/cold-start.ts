import { html } from 'hono/html';
import { runtimeWords } from '../../../shared/coldstart/plan.ts';
import { type ColdStart, coldStarts } from '../../../shared/coldstart/records.ts';
import { type Attempt, verdictWords } from '../../../shared/coldstart/trial.ts';
import type { Html } from '../../../shared/sheet/page.ts';
import { commitMark, facts, lead, timeMark, verdictMark } from '../../../shared/sheet/parts.ts';
import { coldStartPath } from '../../../shared/sheet/paths.ts';
import { table } from '../../../shared/store/table.ts';
import { olderLink, type Shown, Unseen, type Visit } from '../visit.ts';

const RUNS_A_PAGE = 30;

/** Cold Start's runs, or one of them. */
export async function coldStartPage(visit: Visit): Promise<Shown> {
  const { project, store, query, sight } = visit;
  if (!sight.isMember)
    return {
      data: { project: project.id, runs: [] },
      title: `Cold Start in ${project.id}`,
      body: lead(
        project.id,
        'Cold Start',
        "Its runs quote jobs' logs, so only members of the project see them.",
      ),
    };
  const runs = table(store, coldStarts);
  const [id, sought] = [query.get('run'), query.get('find')?.trim()];
  if (id) {
    const run = await runs.get(project.id, id.slice(0, 100));
    if (!run) throw new Unseen();
    return runPage(visit, run);
  }
  const number = sought && mergeRequestIn(sought, project.id);
  const found = number
    ? (await runs.all(project.id)).findLast((run) => [run.asked, run.mergeRequest].includes(number))
    : undefined;
  if (found) return runPage(visit, found);

  const { records, next } = await runs.page(RUNS_A_PAGE, query.get('after'), project.id);
  const row = (run: ColdStart) =>
    html`<li>${markOf(run)}<span><a href="${visit.to(coldStartPath(project.id, run.id))}">${nameOf(run)}</a> <span class="soft">${wordsOf(run)}</span></span><small class="soft">${timeMark(run.at, project.time_zone)}</small></li>`;
  return {
    data: { project: project.id, runs: records, next },
    title: `Cold Start in ${project.id}`,
    body: html`${lead(project.id, 'Cold Start', "Each run tries the README's setup from nothing.")}
<form class="card finder"><label for="find">A merge request's address or number</label><input id="find" name="find" value="${sought}" required><button class="button">Find its run</button>${sought && html`<p role="status">That merge request has no run in this project.</p>`}</form>
${records.length > 0 ? html`<section class="card"><h2 class="unseen">Runs</h2><ol class="rows">${records.map(row)}</ol></section>` : html`<p class="card">There is no run yet. Comment <code>@cold-start verify</code> on a merge request.</p>`}${olderLink(query, next)}`,
  };
}

function mergeRequestIn(sought: string, project: string): number | undefined {
  const [, address, number] =
    /^(?:(.*)\/-\/merge_requests\/|!?)(\d+)(?:[/?#].*)?$/.exec(sought.slice(0, 500)) ?? [];
  return address === undefined || address.toLowerCase().endsWith(`/${project.toLowerCase()}`)
    ? Number(number)
    : undefined;
}

const nameOf = ({ asked }: ColdStart) =>
  asked ? `The setup in !${asked}` : 'The setup on the default branch';
const endingOf = ({ stage, trial }: ColdStart) => (stage === 'ended' ? trial.ending : undefined);

function wordsOf(run: ColdStart): string {
  const ending = endingOf(run);
  return ending
    ? verdictWords[ending.verdict]
    : run.stage === 'waiting'
      ? 'A fix waits for retry'
      : 'Under way';
}

function markOf(run: ColdStart): Html {
  const verdict = endingOf(run)?.verdict;
  if (!verdict) return verdictMark('not_checked', 'Open');
  return verdict === 'needs_person' ? verdictMark(verdict, 'Stopped') : verdictMark('held', 'Verified');
}

function runPage({ project, gitlabUrl }: Visit, run: ColdStart): Shown {
  const ending = endingOf(run);
  const mergeRequest = (number: number | undefined) =>
    number !== undefined &&
    html`<a href="${gitlabUrl?.replace(/\/$/, '')}/${project.id}/-/merge_requests/${number}">!${number}</a>`;
  const disproved =
    ending?.disproved.map(({ source, why }) => html`<li><span><code>${source}</code> ${why}</span></li>`) ??
    [];
  return {
    data: run,
    title: nameOf(run),
    body: html`${lead(`Cold Start · ${nameOf(run)}`, wordsOf(run), ending?.reason)}
${disproved.length > 0 ? html`<section class="card"><h2>Lines that the run disproved</h2><ul class="rows plain">${disproved}</ul></section>` : ''}
${run.trial.attempts.map(attemptCard)}
<section class="card"><h2>This run</h2>${facts([
      ['Started', timeMark(run.at, project.time_zone)],
      ['Commit', commitMark(run.base)],
      ['Asked for on', mergeRequest(run.asked)],
      ['Its merge request', mergeRequest(run.mergeRequest)],
    ])}</section>`,
  };
}

const stepMarks = {
  ok: ['held', 'Passed'],
  failed: ['failed', 'Failed'],
  'not run': ['not_checked', 'Not run'],
} as const;

function attemptCard({ setup, realVersion, steps, diagnosis, fix }: Attempt, index: number): Html {
  const rows = setup.steps.map(({ run, source }, at) => {
    const [verdict, words] = stepMarks[steps[at] ?? 'not run'];
    return html`<li>${verdictMark(verdict, words)}<code>${run}</code><small class="soft">${source}</small></li>`;
  });
  return html`<section class="card"><h2>Attempt ${index + 1}, on ${runtimeWords({ ...setup.runtime, version: realVersion || setup.runtime.version })}</h2><ol class="rows">${rows}</ol>${
    diagnosis &&
    facts([
      ['Cause', diagnosis.kind.replaceAll('_', ' ')],
      [`Log, line ${diagnosis.evidence.line}`, html`<code>${diagnosis.evidence.text}</code>`],
      ['Fix', fix && `${fix.what}${fix.byModel ? ", from a model's diagnosis" : ''}`],
      ['Why', fix?.why],
    ])
  }</section>`;
}
