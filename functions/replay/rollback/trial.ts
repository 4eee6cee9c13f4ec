import { code, type Markdown, md } from '../../../shared/note/markdown.ts';
import type { Job, Roll } from '../../../shared/roll/roll.ts';
import { worstFirst } from '../../../shared/roll/verdict.ts';
import { table } from '../../../shared/store/table.ts';
import type { Darkroom } from '../darkroom.ts';
import { lineUpOf } from '../light-table.ts';
import { progress } from '../progress.ts';
import { beginRoll, finishRoll } from '../roll.ts';
import type { Steering } from '../service.ts';
import { withPreview } from './preview.ts';

interface Question {
  id: string;
  commit: string;
  jobs: Job[];
  /** To be tried at its tag address. With none, production is. */
  revision?: string;
}

/** Walks a few plans as a roll of their own, which is sealed like any other and changes no issue. */
export async function trialRoll(service: Steering, { id, commit, jobs, revision }: Question): Promise<Roll> {
  const { project, store, log } = service;
  const begun = await table(store, progress).get(project.id, id);

  async function walk(darkroom: Darkroom): Promise<Roll> {
    if (!begun?.hash) log('INFO', 'Trial started', { roll: id, commit, revision });
    const start = begun ?? (await beginRoll(darkroom, id, commit, lineUpOf(jobs), 'trial'));
    const roll = await finishRoll(darkroom, start, {});
    if (!roll) throw new Error(`The trial ${id} was not sealed`);
    return roll;
  }
  // A sealed trial needs no tag, but a crash may have left it unfiled.
  return revision && !begun?.hash ? withPreview(service, revision, walk) : walk(service);
}

/** Names the worst plan of a trial, unless all held. It quotes no page, since merge requests are told this too. */
export function whatDidNotHold({ entries, sequence }: Roll): Markdown | undefined {
  const worst = worstFirst(entries).find(({ verdict }) => verdict !== 'held');
  if (!worst) return undefined;
  const how = worst.verdict === 'failed' ? md`failed` : md`could not be checked`;
  return md`${worst.issue ? md`#${worst.issue}` : code(worst.source)} ${how} in roll ${sequence}`;
}
