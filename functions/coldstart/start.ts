import { sha256 } from '../../shared/blobs/blobs.ts';
import { type ColdStart, coldStarts, DRIFT } from '../../shared/coldstart/records.ts';
import { BadInput } from '../../shared/input/problem.ts';
import { table } from '../../shared/store/table.ts';
import { advance } from './advance.ts';
import { branchOf, checkoutAt, type Desk, projectAt, save } from './desk.ts';
import { theirPart } from './files/readme.ts';
import { makePlan } from './plan/make-plan.ts';
import { filesNamed, guideName, manifestName, readmeName, snapshotOf } from './plan/snapshot.ts';
import { withRoom } from './room.ts';

type Origin = Pick<ColdStart, 'id' | 'base' | 'target' | 'asked' | 'note' | 'digest'>;

export async function start(desk: Desk, origin: Origin): Promise<ColdStart> {
  const project = await projectAt(desk, origin.base);
  const trial = withRoom({ setup: makePlan(project).setup, attempts: [] });
  return save(desk, {
    ...origin,
    project: desk.project.id,
    at: Date.now(),
    stage: 'committing',
    trial,
    unread: project.unread,
    commits: 0,
    told: false,
  });
}

/** A run whose merge request is yet to be opened counts too, or a second would start beside it. */
export async function isOpen({ forge }: Desk, run: ColdStart): Promise<boolean> {
  const isOpening = run.stage === 'committing' || (!run.told && run.mergeRequest === undefined);
  return isOpening || (await forge.code.mergeRequestFrom(branchOf(run)))?.state === 'open';
}

/** Verifies the default branch again if what it says of its setup has changed, and the last answer has been dealt with. */
export async function checkDrift(desk: Desk): Promise<void> {
  const { project, forge, store, log } = desk;
  const [last, base] = await Promise.all([
    table(store, coldStarts).last(project.id, DRIFT),
    forge.code.head(),
  ]);
  if (last && ((last.sameAt ?? last.base) === base || (await isOpen(desk, last)))) return;

  const snapshot = await snapshotOf(checkoutAt(desk, base));
  const claims = [readmeName, guideName, manifestName].flatMap((name) => filesNamed(snapshot, name));
  const digest = sha256(
    JSON.stringify(claims.map(([path, text]) => [path, theirPart(text)]).filter(([, text]) => text)),
  );
  if (last?.digest === digest) return void (await save(desk, last, { sameAt: base, told: last.told }));
  try {
    await advance(
      desk,
      await start(desk, {
        id: `drift-${base.slice(0, 12)}`,
        base,
        target: await forge.code.defaultBranch(),
        digest,
      }),
    );
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    log('WARNING', 'Drift not verified', { error: error.message });
  }
}
