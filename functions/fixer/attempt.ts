import * as z from 'zod';
import { keepDocument, readDocument } from '../../shared/blobs/documents.ts';
import { FIX_LABEL, type Fix, fixBranch, fixes, fixesOf, MAX_FIXES } from '../../shared/fix/records.ts';
import { suspectsOf } from '../../shared/fix/suspects.ts';
import { issueThread } from '../../shared/forge/thread.ts';
import { savedPlans } from '../../shared/issue/records.ts';
import { ModelGaveUp } from '../../shared/model/model.ts';
import { metered } from '../../shared/model/spending.ts';
import { code, Markdown, md } from '../../shared/note/markdown.ts';
import { ensureNote } from '../../shared/note/marked.ts';
import { hasEverHeld, standings } from '../../shared/roll/records.ts';
import { type Entry, type Roll, readRoll, sameQuestion, withResult } from '../../shared/roll/roll.ts';
import { table } from '../../shared/store/table.ts';
import { fixDescription } from './description.ts';
import { propose } from './propose.ts';
import type { Workshop } from './workshop.ts';

/** Declined ones too, so that an issue which keeps shipping can't keep asking. */
const MAX_ATTEMPTS = 5;

const contentSchema = z.object({ files: z.record(z.string(), z.string()), why: z.string() });

/** Opens one merge request for a failure, or says why not. Each step is recorded first, so a retry asks no model again. */
export async function attemptFix(workshop: Workshop, issue: number, hash: string): Promise<void> {
  const { project, store, blobs } = workshop;
  const earlier = await fixesOf(store, project.id, issue);
  const unfinished = earlier.find(({ done }) => !done);
  if (unfinished) return finish(workshop, unfinished);

  const roll = await readRoll(blobs, hash);
  const entry = roll.entries.find((one) => one.issue === issue);
  const saved = await table(store, savedPlans).get(project.id, issue);
  const standing = saved && (await table(store, standings).get(project.id, saved.subject));
  if (!entry || !saved || !standing || saved.ending || !sameQuestion(saved, entry)) return;
  if (standing.last.verdict !== 'failed' || hasEverHeld(standing, entry.plan)) return;
  if (!(await mayTryAgain(workshop, earlier, roll, entry))) return;
  // A merge request can't be confidential, and its diff would tell what the issue is about.
  const current = await workshop.forge.issue(issue);
  if (!current?.open || current.confidential) return;

  const { plan, shipment } = entry;
  const fix: Fix = {
    project: project.id,
    issue,
    attempt: earlier.length + 1,
    at: Date.now(),
    roll: hash,
    plan,
    shipment,
  };
  try {
    const walked = await withResult(blobs, entry);
    const { base, fingerprint, ...content } = await propose(
      workshop,
      metered(workshop.adviser, store, project.id, roll.id),
      {
        walked,
        suspects: await suspectsOf(workshop.forge, saved, walked),
        tried: earlier.flatMap(({ proposal }) => proposal?.fingerprint ?? []),
      },
    );
    fix.proposal = {
      branch: fixBranch(issue, fingerprint),
      base,
      fingerprint,
      content: await keepDocument(blobs, content),
    };
  } catch (error) {
    if (!(error instanceof ModelGaveUp)) throw error;
    fix.declined = code(error.message, 700).source;
  }
  if (await table(store, fixes).create(fix)) await finish(workshop, fix);
}

/** Only after the last fix has merged, been deployed and not helped; or, if there was none to be had, for a new asking. */
async function mayTryAgain(
  { forge }: Workshop,
  earlier: Fix[],
  { commit }: Roll,
  entry: Entry,
): Promise<boolean> {
  const last = earlier.at(-1);
  if (!last) return true;
  if (
    earlier.length >= MAX_ATTEMPTS ||
    earlier.filter(({ mergeRequest }) => mergeRequest).length >= MAX_FIXES
  )
    return false;
  const mergeRequest =
    last.mergeRequest && last.proposal && (await forge.code.mergeRequestFrom(last.proposal.branch));
  if (!mergeRequest || mergeRequest.state === 'closed') return !sameQuestion(last, entry);
  return !!commit && !!mergeRequest.mergedAs && forge.contains(commit, mergeRequest.mergedAs);
}

async function finish(workshop: Workshop, fix: Fix): Promise<void> {
  const { project, store, blobs, forge, renew, log, boardUrl } = workshop;
  const { issue, proposal } = fix;
  const amend = (change: Partial<Fix>) =>
    table(store, fixes).update([project.id, issue, fix.attempt], (old) => old && { ...old, ...change });
  async function decline(why: Markdown): Promise<void> {
    const text = md`**No fix was opened, so this is left for a person.** ${why}`;
    await renew();
    // It names files, and the model may quote them.
    await ensureNote(forge, issueThread(issue), { about: `fix-${fix.attempt}`, text, membersOnly: true });
    await amend({ done: true, declined: why.source });
    log('INFO', 'Fix declined', { issue });
  }
  if (!proposal) return decline(new Markdown(fix.declined ?? ''));

  const { branch, base } = proposal;
  const { files, why } = await readDocument(blobs, proposal.content, contentSchema);
  const title = `Make issue ${issue} hold in production`;
  const commit = fix.commit ?? (await forge.code.commit({ branch, base, message: title, files }));
  if (!commit)
    return decline(md`GitLab would not let us push ${code(branch)}. That takes the Developer role.`);
  await amend({ commit });

  let mergeRequest = (await forge.code.mergeRequestFrom(branch))?.number;
  if (!mergeRequest) {
    const roll = await readRoll(blobs, fix.roll);
    const entry = roll.entries.find((one) => one.issue === issue);
    if (!entry) throw new Error(`The roll ${fix.roll} has no #${issue}`);
    const [walked, { othersReadIssues, codeIsPublic }] = await Promise.all([
      withResult(blobs, entry),
      forge.exposure(),
    ]);
    const mayQuote = !codeIsPublic || (othersReadIssues && walked.checks.every(({ signedOut }) => signedOut));
    const description = fixDescription({ issue, roll, walked, why, mayQuote, boardUrl });
    await renew();
    mergeRequest = await forge.code.openMergeRequest({ branch, title, description, labels: [FIX_LABEL] });
  }
  await amend({ mergeRequest, done: true });
  log('INFO', 'Fix opened', { issue, mergeRequest, files: Object.keys(files).join(', ') });
}
