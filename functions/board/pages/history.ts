import { html } from 'hono/html';
import { savedPlans } from '../../../shared/issue/records.ts';
import { appearances } from '../../../shared/roll/history.ts';
import { standings } from '../../../shared/roll/records.ts';
import { commitMark, lead, timeMark, verdictMark } from '../../../shared/sheet/parts.ts';
import { sheetPath } from '../../../shared/sheet/paths.ts';
import { table } from '../../../shared/store/table.ts';
import { olderLink, type Shown, Unseen, type Visit } from '../visit.ts';
import { flakiness, slideOf, ticks } from './light-table.ts';

const ROLLS_A_PAGE = 40;

const purposes = { trial: 'a try for a rollback', pinned: 'while pinned' };

/** One issue or file, across rolls. */
export async function historyPage({ project, gitlabUrl, store, sight, query, to }: Visit): Promise<Shown> {
  const subject = query.get('plan') ?? '';
  const found = await table(store, standings).get(project.id, subject);
  const issue = found?.last.issue ?? (Number(/^issue-(\d{1,9})$/.exec(subject)?.[1]) || undefined);
  const saved = issue ? await table(store, savedPlans).get(project.id, issue) : undefined;
  const [named] = await sight.only(
    [saved ?? found?.last].filter((one) => one !== undefined),
    () => issue,
  );
  if (!named) throw new Unseen();

  const { records: rolls, next } = await table(store, appearances).page(
    ROLLS_A_PAGE,
    query.get('after'),
    project.id,
    subject,
  );
  const plan = found && slideOf(found);
  const ended = saved?.ending?.how;
  // GitLab has no page for an issue of a project that is known by its number.
  const url =
    issue && gitlabUrl && project.id.includes('/')
      ? `${gitlabUrl.replace(/\/+$/, '')}/${project.id}/-/issues/${issue}`
      : undefined;
  const zone = project.time_zone;
  const now = ended
    ? `${ended}, and no longer replayed`
    : plan && !found.undone
      ? verdictMark(plan.verdict)
      : 'pending';
  return {
    data: {
      project: project.id,
      subject,
      source: named.source,
      title: named.title,
      ...plan,
      ended,
      rolls,
      next,
    },
    title: `${named.source} of ${project.id}`,
    body: html`${lead(`${project.id} · ${named.source}`, named.title, url && html`<a href="${url}">Open it in GitLab</a>`)}
<section class="card"><h2 class="unseen">How it stands</h2><dl class="tiles">
  <div><dt class="label">Now</dt><dd>${now}</dd></div>
  <div><dt class="label">Last held</dt><dd>${plan?.last_held?.at ? timeMark(plan.last_held.at, zone) : 'never'}<small>${plan?.last_held?.commit && html`on ${commitMark(plan.last_held.commit)}`}</small></dd></div>
  ${plan && html`<div><dt class="label">Recent verdicts</dt><dd>${ticks(plan.recent)}<small>${flakiness(plan)}</small></dd></div>`}
</dl></section>
<section class="card"><h2>Rolls</h2>${
      rolls.length === 0
        ? html`<p class="soft">It has been in none yet.</p>`
        : html`<ol class="rows">${rolls.map(
            ({ verdict, flaky, sequence, roll, commit, purpose, at }) =>
              html`<li>${verdictMark(verdict)}<span><a href="${to(sheetPath(roll, subject))}">Roll ${sequence}</a>${commit && html` on ${commitMark(commit)}`}<span class="soft">${flaky && ', flaky'}${purpose && `, ${purposes[purpose]}`}</span></span><small class="soft">${timeMark(at, zone)}</small></li>`,
          )}</ol>`
    }</section>${olderLink(query, next)}`,
  };
}
