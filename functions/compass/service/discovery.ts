import type { Issue } from '../../../shared/forge/forge.ts';
import { issueList, Markdown, md, paragraphs } from '../../../shared/note/markdown.ts';
import { marker } from '../../../shared/note/marked.ts';
import { table } from '../../../shared/store/table.ts';
import { atlasOf } from '../code/atlas.ts';
import { choose } from '../discover/choose.ts';
import { draftOf, nothingNote } from '../discover/issue.ts';
import { firstTasksIn } from '../discover/tasks.ts';
import { count } from '../notes/words.ts';
import { type Answer, citeAt, type Desk, treeAt } from './desk.ts';
import { type Discovery, discoveries } from './records.ts';

export const LABEL = 'contributor-compass';

const markerOf = (id: string) => marker(`first-task-${id}`);
const isFor = (id: string) => (issue: Issue) => issue.description.includes(markerOf(id).source);
const issuesOf = ({ drafts }: Discovery) => drafts.flatMap(({ issue }) => issue ?? []);

/** Files the drafts that have no issue yet. After a crash, one may be there without our knowing. */
async function file({ forge, store, renew }: Desk, discovery: Discovery, filed: Issue[]): Promise<Answer> {
  const { project, number, drafts } = discovery;
  const { codeIsPublic } = await forge.exposure();
  for (const draft of drafts.filter(({ issue }) => !issue)) {
    await renew();
    const description = paragraphs(new Markdown(draft.description), markerOf(draft.id));
    const issue =
      filed.find(isFor(draft.id)) ??
      (await forge.openIssue({
        title: draft.title,
        description,
        labels: [LABEL],
        confidential: !codeIsPublic,
      }));
    Object.assign(draft, { issue: issue.number, title: '', description: '' });
    await table(store, discoveries).update([project, number], () => discovery);
  }
  return { text: md`**I filed ${count(drafts.length, 'first task')}:** ${issueList(issuesOf(discovery))}.` };
}

/**
 * Files at most three issues, and none while one of ours is open. GitLab's own list is asked as well
 * as our records, so that neither a lost store nor a removed label leads to a duplicate.
 */
export async function discover(desk: Desk, occasion: string, skills: string): Promise<Answer> {
  const { project, forge, store } = desk;
  const [earlier, filed] = await Promise.all([
    table(store, discoveries).all(project.id),
    forge.ownIssues(LABEL),
  ]);
  const last = earlier.at(-1);
  if (last && (last.occasion === occasion || last.drafts.some(({ issue }) => !issue)))
    return file(desk, last, filed);

  const unlabelled = earlier
    .flatMap(issuesOf)
    .filter((number) => !filed.some((issue) => issue.number === number));
  const known = [...filed, ...(await Promise.all(unlabelled.slice(-20).map(forge.issue)))];
  const open = known.flatMap((issue) => (issue?.open ? [issue.number] : [])).sort((a, b) => a - b);
  if (open.length > 0)
    return {
      text: md`**There are first tasks waiting already:** ${issueList(open)}. I file more once all are closed.`,
    };

  const commit = await forge.code.head();
  const atlas = await atlasOf(await treeAt(desk, commit));
  const taken = new Set([
    ...earlier.flatMap(({ drafts }) => drafts.map(({ id }) => id)),
    ...filed.flatMap(({ description }) => /first-task-(\w+) -->/.exec(description)?.[1] ?? []),
  ]);
  const tasks = choose(
    firstTasksIn(atlas).filter(({ id }) => !taken.has(id)),
    skills,
  );
  if (tasks.length === 0)
    return { text: nothingNote(atlas, skills), membersOnly: !(await forge.exposure()).codeIsPublic };

  const cite = await citeAt(desk, commit);
  const drafts = tasks
    .map((task) => draftOf(atlas, task, cite))
    .map(({ id, title, description }) => ({ id, title: title.source, description: description.source }));
  const discovery = { project: project.id, number: (last?.number ?? 0) + 1, occasion, drafts };
  if (!(await table(store, discoveries).create(discovery)))
    throw new Error('Another run of discover began meanwhile');
  return file(desk, discovery, filed);
}
