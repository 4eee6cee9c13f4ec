import type { Blobs } from '../../shared/blobs/blobs.ts';
import type { Project } from '../../shared/config/config.ts';
import type { ForgeProject, IssueChange } from '../../shared/forge/forge.ts';
import { issueThread } from '../../shared/forge/thread.ts';
import type { Log } from '../../shared/function/log.ts';
import { type Markdown, paragraphs } from '../../shared/note/markdown.ts';
import { markedNote, marker } from '../../shared/note/marked.ts';
import type { Queue } from '../../shared/queue/queue.ts';
import type { Renew } from '../../shared/store/lease.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';
import { type Notice, notices, type Told } from './notices.ts';

/** What the clerk has at hand for one task. It holds the project's lease throughout. */
export interface Office {
  project: Project;
  forge: ForgeProject;
  store: Store;
  blobs: Blobs;
  queue: Queue;
  log: Log;
  renew: Renew;
  /** Whether the fixer has anything to work with. */
  hasModel: boolean;
  boardUrl: string | undefined;
}

export async function changeNotice(
  { project, store }: Office,
  issue: number,
  change: Partial<Notice>,
): Promise<Notice> {
  const blank = { project: project.id, issue };
  return (
    (await table(store, notices).update([project.id, issue], (old) => ({ ...blank, ...old, ...change }))) ??
    blank
  );
}

function recordTold(office: Office, issue: number, told: Told): Promise<Notice> {
  return changeNotice(office, issue, { told, telling: undefined, inIncident: undefined });
}

/** Finds out whether a note that we set out to write, before a crash, did arrive. */
export async function reconciled(office: Office, notice: Notice | undefined): Promise<Notice | undefined> {
  if (!notice?.telling) return notice;
  const { onlyWords: _, ...told } = notice.telling;
  const arrived = await markedNote(office.forge, issueThread(notice.issue), told.about);
  return arrived ? recordTold(office, notice.issue, told) : notice;
}

interface Message {
  change: IssueChange;
  note: Markdown;
  membersOnly: boolean;
}

/** The change may be repeated and the note may not, so the note goes last and marks the work as done. */
export async function tell(
  office: Office,
  issue: number,
  told: Told,
  { change, note, membersOnly }: Message,
): Promise<void> {
  const { forge, renew, log } = office;
  const onlyWords = !change.state && change.removeLabels.length === 0;
  await changeNotice(office, issue, { telling: { ...told, onlyWords } });
  if (!onlyWords) await forge.changeIssue(issue, change);
  await renew();
  await forge.addNote(issueThread(issue), paragraphs(note, marker(told.about)), { membersOnly });
  await recordTold(office, issue, told);
  log('INFO', 'Issue told', { issue, verdict: told.verdict, state: change.state });
}
