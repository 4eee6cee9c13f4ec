import { once } from '../../shared/function/once.ts';
import { sameCommit, short } from '../../shared/roll/verdict.ts';
import { eventIn, lastClaimed } from '../../shared/traffic/records.ts';
import type { Darkroom } from './darkroom.ts';

/** Why production can't be taken to run the commit, or nothing if it names it. */
export async function doubtAbout(
  { project: site, runner }: Pick<Darkroom, 'project' | 'runner'>,
  commit: string,
): Promise<string | undefined> {
  const { commit: named, said, caching } = await runner.readCommit({ site });
  if (named && sameCommit(named, commit)) return undefined;
  return `The site is not on ${short(commit)}: ${said}.${caching ? ` The answer may come from a cache (${caching}).` : ''}`;
}

/** Changes just before we move traffic back, and again once we have. */
async function lastMove({ project, store }: Darkroom): Promise<string | undefined> {
  const rollback = project.rollback && (await lastClaimed(store, project.id));
  return rollback && `${rollback.id} ${eventIn(rollback, 'moved')?.at}`;
}

/** Asks afresh each time, until the site has once been on another commit. After that nothing in the roll counts. */
export function commitWatch(darkroom: Darkroom, commit: string | null) {
  let doubt: string | undefined;
  const moveAtFirst = once(() => lastMove(darkroom));

  async function ask(wanted: string): Promise<string | undefined> {
    const before = await moveAtFirst();
    const absent = await doubtAbout(darkroom, wanted);
    // A rollback may take production away and back, or bring it back, between two readings.
    return (
      absent ??
      ((await lastMove(darkroom)) === before ? undefined : 'Traffic was rolled back during the roll.')
    );
  }

  return {
    doubt: () => doubt,
    async read(): Promise<string | undefined> {
      const found = commit === null || doubt ? undefined : await ask(commit);
      doubt ??= found;
      return doubt;
    },
  };
}
