import * as z from 'zod';
import { raiseAlert } from '../../shared/alert/alert.ts';
import { installedAt } from '../../shared/config/installation.ts';
import { issueThread, mergeRequestThread, type Thread } from '../../shared/forge/thread.ts';
import { messageOf } from '../../shared/input/problem.ts';
import { savedPlans } from '../../shared/issue/records.ts';
import { code, commitCode, md, paragraphs } from '../../shared/note/markdown.ts';
import { ensureNote, markedNote } from '../../shared/note/marked.ts';
import { sheetLink } from '../../shared/note/sheet-link.ts';
import { standings } from '../../shared/roll/records.ts';
import { withResult } from '../../shared/roll/roll.ts';
import { kind, table } from '../../shared/store/table.ts';
import {
  eventIn,
  hasEnded,
  type Rollback,
  rollbacks,
  type TrafficEvent,
} from '../../shared/traffic/records.ts';
import { INCIDENT_SIZE, onlyLabel } from './decide.ts';
import { incidentOf } from './incident.ts';
import { notices } from './notices.ts';
import { type Office, reconciled, tell } from './office.ts';
import { reportRoll } from './report.ts';
import { notLiveNote, type TrafficStory, trafficNote, trafficSummary } from './traffic-note.ts';

/** How many of a rollback's events have been told. */
const tellings = kind('tellings', z.object({ project: z.string(), rollback: z.string(), events: z.int() }), {
  key: ({ project, rollback }) => [project, rollback],
});

/** One note follows these as they happen. Any other event gets a new note, so that people are notified. */
const firstNote: TrafficEvent['what'][] = ['intended', 'moved', 'confirmed'];

/** Tells what is new in a rollback's story. Traffic moves only once this has posted the intent. */
export async function reportTraffic(office: Office, id: string): Promise<void> {
  const { project, store, queue } = office;
  const rollback = await table(store, rollbacks).get(project.id, id);
  if (!rollback) return;
  const told = (await table(store, tellings).get(project.id, id))?.events ?? 0;
  const news = [...rollback.events.entries()].slice(told);
  for (const [index, event] of news) await alertOf(office, rollback, event, index);
  if (told === 0) await tellFailuresFirst(office, rollback);

  for (const [index, event] of news) {
    if (event.what === 'intended') {
      if (await postIntent(office, rollback, event))
        await queue.enqueue('replay', { about: 'move', project: project.id, rollback: id, turn: 0 });
    } else if (event.what === 'kept') await tellMergeRequests(office, rollback, event);
    else await post(office, rollback, event);
    if (event.what === 'confirmed' || event.what === 'unconfirmed') await tellPending(office, rollback);
    await table(store, tellings).update([project.id, id], () => ({
      project: project.id,
      rollback: id,
      events: index + 1,
    }));
  }
}

/** The roll's own task may be held up, and an issue should say what broke before what was done about it. */
async function tellFailuresFirst(office: Office, { roll, by, failures }: Rollback): Promise<void> {
  const { project, store, log } = office;
  if (!roll || by) return;
  const known = await Promise.all(
    failures.map(({ issue = 0 }) => table(store, notices).get(project.id, issue)),
  );
  if (known.every((notice) => notice?.told?.verdict === 'failed')) return;
  // That task tries again. A rollback doesn't wait for it.
  await reportRoll(office, roll.hash).catch((error) =>
    log('WARNING', 'Roll not told', { error: messageOf(error) }),
  );
}

async function postIntent(office: Office, rollback: Rollback, event: TrafficEvent): Promise<boolean> {
  if (hasEnded(rollback) || eventIn(rollback, 'moved')) return false;
  try {
    return await post(office, rollback, event);
  } catch (error) {
    await raiseAlert(
      office,
      office.project.id,
      `unposted-${rollback.id}`,
      md`**Not rolled back: GitLab can't be reached.** ${commitCode(rollback.from.commit)} is live and should go back to ${code(rollback.to?.revision ?? '')}, but traffic never moves without a note. We keep trying. The cause: ${code(messageOf(error))}`,
    );
    throw error;
  }
}

/** Says whether anybody can read it. */
async function post(office: Office, rollback: Rollback, event: TrafficEvent): Promise<boolean> {
  const { project, forge, blobs, boardUrl, renew, log } = office;
  const about = `traffic-${rollback.id}${firstNote.includes(event.what) ? '' : `-${event.what}`}`;
  const { othersReadIssues } = await forge.exposure();
  let posted = false;
  for (const thread of await threadsOf(office, rollback)) {
    const own = rollback.failures.find(({ issue }) => thread.on === 'issue' && issue === thread.number);
    const isIssue = thread.on === 'issue';
    // It names revisions, and may quote a page that only an account can see. A merge request has readers of its own.
    const membersOnly = othersReadIssues || !isIssue;
    const broke = own
      ? await withResult(blobs, own)
      : isIssue
        ? await sharedFailure(office, rollback)
        : { issue: rollback.failures[0]?.issue };
    const text = trafficNote({ rollback, event, broke, timeZone: project.time_zone, boardUrl });
    await renew();
    posted = (await ensureNote(forge, thread, { about, text, membersOnly })) || posted;
  }
  log('INFO', 'Traffic told', { rollback: rollback.id, event: event.what });
  return posted;
}

async function threadsOf(
  office: Office,
  { threads, regressed, roll, by, undoneBy }: Rollback,
): Promise<Thread[]> {
  let own = threads;
  if (roll && !by && regressed > INCIDENT_SIZE) {
    // The roll's own task may not have come yet, and the issues are to stay as they are.
    await reportRoll(office, roll.hash);
    const incident = await incidentOf(office, roll.hash);
    if (incident) own = [issueThread(incident.number)];
  }
  const all = undoneBy ? [...own, undoneBy.thread] : own;
  return [...new Map(all.map((thread) => [`${thread.on} ${thread.number}`, thread])).values()];
}

/** The first failure, for readers elsewhere than on its issue. Of a confidential one they get the number alone. */
async function sharedFailure(
  { forge, blobs }: Office,
  { failures: [first] }: Rollback,
): Promise<(TrafficStory['broke'] & { url?: string }) | undefined> {
  if (!first?.issue) return undefined;
  const issue = await forge.issue(first.issue).catch(() => undefined);
  const details = issue && !issue.confidential && (await withResult(blobs, first));
  return { ...details, issue: first.issue, url: issue?.url };
}

async function alertOf(
  office: Office,
  rollback: Rollback,
  event: TrafficEvent,
  index: number,
): Promise<void> {
  const { project, boardUrl } = office;
  const onlyFlaky = !rollback.by && rollback.failures.every(({ flaky }) => flaky);
  if (onlyFlaky || ['intended', 'confirmed', 'kept'].includes(event.what)) return;
  const broke = await sharedFailure(office, rollback);
  const summary = trafficSummary({
    rollback,
    event,
    broke,
    issueUrl: broke?.url,
    timeZone: project.time_zone,
    boardUrl,
  });
  const sheet = rollback.roll && sheetLink(md`See the failure on the sheet`, boardUrl, rollback.roll.hash);
  await raiseAlert(office, project.id, `traffic-${rollback.id}-${index}`, paragraphs(summary, sheet));
}

async function tellMergeRequests(office: Office, rollback: Rollback, event: TrafficEvent): Promise<void> {
  const { project, store, forge, renew } = office;
  const deploy = event.deploy && (await forge.deploy(event.deploy.id));
  // If the pin has been lifted since, they are live after all.
  if (!deploy || hasEnded(rollback)) return;
  for (const { number } of await forge.changesIn(deploy, await installedAt(store, project.id))) {
    await renew();
    const note = {
      about: `traffic-${rollback.id}-kept`,
      text: notLiveNote({ rollback, event }),
      membersOnly: false,
    };
    await ensureNote(forge, mergeRequestThread(number), note);
  }
}

async function tellPending(office: Office, { id, from, undone }: Rollback): Promise<void> {
  const { project, store, forge } = office;
  const about = `pending-${id}`;
  for (const issue of undone) {
    const saved = await table(store, savedPlans).get(project.id, issue);
    const standing = saved && (await table(store, standings).get(project.id, saved.subject));
    await reconciled(office, await table(store, notices).get(project.id, issue));
    if (!saved || saved.ending || !standing?.undone || !(await forge.issue(issue))) continue;
    // The notice knows only of the last note, and another may have followed this one.
    if (await markedNote(forge, issueThread(issue), about)) continue;
    await tell(
      office,
      issue,
      { about, verdict: 'pending', plan: saved.plan, shipment: saved.shipment },
      {
        change: onlyLabel(),
        note: md`**Pending again.** ${commitCode(from.commit)} was rolled back, so this is no longer live. It gets a new verdict once it is.`,
        membersOnly: false,
      },
    );
  }
}
