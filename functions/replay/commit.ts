import { sameCommit, short } from '../../shared/roll/verdict.ts';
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

/** Asks afresh each time, until the site has once been on another commit. After that nothing in the roll counts. */
export function commitWatch(darkroom: Darkroom, commit: string | null) {
  let doubt: string | undefined;
  return {
    doubt: () => doubt,
    async read(): Promise<string | undefined> {
      const found = commit === null || doubt ? undefined : await doubtAbout(darkroom, commit);
      doubt ??= found;
      return doubt;
    },
  };
}
