import { readIntact } from '../../shared/blobs/blobs.ts';
import { savedPlans } from '../../shared/issue/records.ts';
import { standings } from '../../shared/roll/records.ts';
import { type Entry, type Roll, readRoll, sameQuestion, withResult } from '../../shared/roll/roll.ts';
import { short } from '../../shared/roll/verdict.ts';
import { table } from '../../shared/store/table.ts';
import { type Decision, decide } from './decide.ts';
import { setAsideIncident } from './incident.ts';
import { notices } from './notices.ts';
import { type Office, reconciled, tell } from './office.ts';
import { isForMembersOnly, mayUpload } from './privacy.ts';
import { framesToShow, verdictNote } from './verdict-note.ts';

export interface Case {
  issue: number;
  entry: Entry;
  decision: Decision;
  inIncident: boolean;
}

/** Tells each issue of a roll what has changed for it, new and failed plans first. */
export async function reportRoll(office: Office, hash: string): Promise<void> {
  const { project, store, blobs } = office;
  const roll = await readRoll(blobs, hash);
  const cases: Case[] = [];
  for (const entry of roll.entries) {
    const { issue, subject } = entry;
    if (issue === undefined) continue;
    const [saved, standing, notice] = await Promise.all([
      table(store, savedPlans).get(project.id, issue),
      table(store, standings).get(project.id, subject),
      table(store, notices)
        .get(project.id, issue)
        .then((found) => reconciled(office, found)),
    ]);
    // Tasks come in any order, and what is newer has the last word.
    const outdated =
      !saved || saved.ending || !sameQuestion(saved, entry) || (standing?.sequence ?? 0) > roll.sequence;
    if (!outdated)
      cases.push({ issue, entry, decision: decide(entry, notice), inIncident: notice?.inIncident ?? false });
  }

  // One issue that GitLab refuses doesn't keep the others waiting.
  const errors: unknown[] = [];
  for (const one of await setAsideIncident(office, roll, cases))
    await report(office, roll, one).catch((error) => errors.push(error));
  if (errors.length > 0) throw errors[0];
}

async function report(office: Office, roll: Roll, { issue: number, entry, decision }: Case): Promise<void> {
  const { forge, blobs, boardUrl } = office;
  if ('silent' in decision) return;
  const issue = await forge.issue(number);
  if (!issue) return;
  const [walked, exposure, self] = await Promise.all([
    withResult(blobs, entry),
    forge.exposure(),
    forge.self(),
  ]);
  const setting = { ...exposure, confidential: issue.confidential };

  const images = new Map<string, string>();
  for (const frame of framesToShow(
    walked.checks.filter((check) => mayUpload(check, setting)),
    entry.verdict,
  ))
    images.set(frame, await forge.uploadImage(`frame-${short(frame)}.png`, await readIntact(blobs, frame)));

  const { plan, shipment, obstacles, verdict } = entry;
  await tell(
    office,
    number,
    { about: roll.hash, verdict, plan, shipment, obstacles },
    {
      change: decision.change,
      note: verdictNote({ roll, walked, ...decision, images, boardUrl, bot: self.username }),
      membersOnly: isForMembersOnly(walked, setting),
    },
  );
}
