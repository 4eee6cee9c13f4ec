import { readIntact } from '../../shared/blobs/blobs.ts';
import { suspectsOf } from '../../shared/fix/suspects.ts';
import { messageOf } from '../../shared/input/problem.ts';
import { wordsHash } from '../../shared/issue/commands.ts';
import { type SavedPlan, savedPlans } from '../../shared/issue/records.ts';
import { hasEverHeld, standings } from '../../shared/roll/records.ts';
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
  saved: SavedPlan;
  /** It fails, and has never held. */
  wantsFix: boolean;
}

/**
 * Tells each issue of a roll what has changed for it, new and failed plans first. Returns those that
 * it left untold because they have been edited, and no webhook has said so.
 */
export async function reportRoll(office: Office, hash: string): Promise<number[]> {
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
      !saved ||
      saved.ending ||
      !sameQuestion(saved, entry) ||
      (standing?.sequence ?? 0) > roll.sequence ||
      standing?.undone;
    const wouldClose = roll.purpose === 'pinned' && entry.verdict === 'held';
    if (!outdated && !wouldClose)
      cases.push({
        issue,
        entry,
        decision: decide(entry, notice),
        inIncident: notice?.inIncident ?? false,
        saved,
        wantsFix:
          entry.verdict === 'failed' && !entry.flaky && !!standing && !hasEverHeld(standing, entry.plan),
      });
  }

  // One issue that GitLab refuses doesn't keep the others waiting.
  const errors: unknown[] = [];
  const edited: number[] = [];
  for (const one of await setAsideIncident(office, roll, cases)) {
    const outcome = await report(office, roll, one).catch((error) => errors.push(error));
    if (outcome === 'edited') edited.push(one.issue);
    else if (outcome === undefined && one.wantsFix && office.hasModel && !roll.purpose)
      await office.queue.enqueue('fixer', {
        about: 'failure',
        project: project.id,
        issue: one.issue,
        roll: hash,
        turn: 0,
      });
  }
  if (errors.length > 0) throw errors[0];
  return edited;
}

async function report(
  office: Office,
  roll: Roll,
  { issue: number, entry, decision, saved, wantsFix }: Case,
): Promise<'edited' | undefined> {
  const { forge, blobs, boardUrl } = office;
  if ('silent' in decision) return;
  const issue = await forge.issue(number);
  if (!issue) return;
  if (wordsHash(issue.description) !== saved.words) return 'edited';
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

  // A verdict is worth telling without them.
  const suspects = wantsFix
    ? await suspectsOf(forge, saved, walked).catch(
        (error) => void office.log('WARNING', 'No diff to look at', { error: messageOf(error) }),
      )
    : undefined;
  const files = suspects?.map(({ paths }) => paths.at(-1) ?? '') ?? [];

  const { plan, shipment, obstacles, verdict } = entry;
  await tell(
    office,
    number,
    { about: roll.hash, verdict, plan, shipment, obstacles },
    {
      change: decision.change,
      note: verdictNote({ roll, walked, ...decision, images, suspects: files, boardUrl, bot: self.username }),
      membersOnly: isForMembersOnly(walked, setting) || (files.length > 0 && !exposure.codeIsPublic),
    },
  );
}
