import { html } from 'hono/html';
import * as z from 'zod';
import { DamagedBlob } from '../../../shared/blobs/blobs.ts';
import { readDocument } from '../../../shared/blobs/documents.ts';
import { counted } from '../../../shared/input/words.ts';
import { faultsOfLink } from '../../../shared/roll/chain.ts';
import { type Link, links } from '../../../shared/roll/records.ts';
import { entrySchema, rollSchema } from '../../../shared/roll/roll.ts';
import { short, tallyOf } from '../../../shared/roll/verdict.ts';
import { commitMark, lead, timeMark, verdictMark } from '../../../shared/sheet/parts.ts';
import { sheetPath } from '../../../shared/sheet/paths.ts';
import { table } from '../../../shared/store/table.ts';
import { olderLink, type Shown, type Visit } from '../visit.ts';

const ROLLS_A_PAGE = 15;

const sealSchema = rollSchema.extend({ entries: z.array(entrySchema.pick({ verdict: true })) });

/** Reads a link's roll afresh, and says what is wrong with it. */
export async function verified({ blobs, sight }: Visit, link: Link, before: Link | undefined) {
  const damage: string[] = [];
  const roll = await readDocument(blobs, `${link.hash}.json`, sealSchema).catch((error) => {
    if (!(error instanceof DamagedBlob)) throw error;
    return void damage.push(error.message);
  });
  return {
    sequence: link.sequence,
    hash: link.hash,
    previous: roll?.previous,
    at: roll?.sealedAt,
    commit: roll?.commit,
    purpose: roll?.purpose,
    tally: sight.isMember ? roll && tallyOf(roll.entries) : undefined,
    all_checked: roll?.entries.every(({ verdict }) => verdict !== 'not_checked'),
    problems: [...damage, ...faultsOfLink(link, before, roll)],
  };
}

export async function chainPage(visit: Visit): Promise<Shown> {
  const { project, store, query, to } = visit;
  const chain = table(store, links);
  const { records, next } = await chain.page(ROLLS_A_PAGE, query.get('after'), project.id);
  const beyond = next ? (await chain.page(1, next, project.id)).records : [];
  const rolls = await Promise.all(
    records.map((link, index) => verified(visit, link, [...records, ...beyond][index + 1])),
  );
  const broken = rolls.filter(({ problems }) => problems.length > 0).length;

  const finding =
    broken > 0
      ? html`<section class="card notice failed"><h2>The chain is broken</h2><p>${counted(broken, 'roll')} on this page can't be verified.</p></section>`
      : html`<p class="card notice held">${verdictMark('held', 'Verified just now.')} ${rolls.length === 1 ? 'This roll has the hash' : `These ${rolls.length} rolls have the hashes`} that the chain gives, each after the one before. <code>proof verify</code> checks every frame too.</p>`;
  const row = ({ sequence, hash, at, commit, purpose, tally, problems }: (typeof rolls)[number]) =>
    html`<li>${problems.length > 0 ? verdictMark('failed', 'Broken') : html`<code class="soft" title="${hash}">${short(hash)}</code>`}<span><a href="${to(sheetPath(hash))}">Roll ${sequence}</a>${commit && html` on ${commitMark(commit)}`}<span class="soft">${purpose === 'trial' && ', a try'}${tally && `: ${tally}`}</span>${problems.map((problem) => html`<br>${problem}`)}</span><small class="soft">${at && timeMark(at, project.time_zone)}</small></li>`;
  return {
    data: { project: project.id, ok: broken === 0, rolls, next },
    title: `Chain of ${project.id}`,
    body: html`${lead(project.id, 'The chain', "Each roll's hash covers its frames and the roll before it.")}
${rolls.length > 0 ? html`${finding}<section class="card"><h2 class="unseen">Rolls</h2><ol class="rows">${rolls.map(row)}</ol></section>` : html`<p class="card">There is no roll yet.</p>`}${olderLink(query, next)}`,
  };
}
