import { LRUCache } from 'lru-cache';
import { sha256 } from '../../shared/blobs/blobs.ts';
import type { Standing, Viewers } from '../../shared/forge/forge.ts';
import type { CheckResult, Walked } from '../../shared/roll/roll.ts';

/** How long GitLab's word on who may see what is taken for. */
const REMEMBER_MS = 30_000;

/** What one viewer may see of one project. */
export interface Sight {
  /** A Reporter or above, who may see confidential issues, signed-in pages, and how the service runs. */
  isMember: boolean;
  /** Leaves out what belongs to an issue that GitLab hides from them, or to no issue. */
  only<T>(things: T[], issueOf: (thing: T) => number | undefined): Promise<T[]>;
}

export interface Viewer {
  /** Undefined for a project that is not theirs to see. */
  sightOf(project: string): Promise<Sight | undefined>;
}

const wholeSight: Sight = { isMember: true, only: async (things) => things };

export const insider: Viewer = { sightOf: async () => wholeSight };

/** The viewer who has a GitLab token or, with none, anybody. */
export function gitlabViewer(viewers: Viewers): (token: string | undefined) => Viewer {
  const standings = new LRUCache<string, Promise<Standing>>({ max: 5000, ttl: REMEMBER_MS });
  const issues = new LRUCache<string, boolean>({ max: 50_000, ttl: REMEMBER_MS });

  return (token) => {
    const forge = viewers(token);
    const keyOf = (...parts: unknown[]) => JSON.stringify([sha256(token ?? ''), ...parts]);

    async function visible(project: string, numbers: number[]): Promise<Set<number>> {
      const known = new Map(numbers.map((number) => [number, issues.get(keyOf(project, number))]));
      const unknown = [...known.keys()].filter((number) => known.get(number) === undefined);
      const found = unknown.length > 0 ? await forge.visibleIssues(project, unknown) : [];
      for (const number of unknown) issues.set(keyOf(project, number), found.includes(number));
      return new Set([...found, ...numbers.filter((number) => known.get(number))]);
    }

    return {
      async sightOf(project) {
        const key = keyOf(project);
        const asked = standings.get(key) ?? forge.standing(project);
        if (!standings.has(key)) standings.set(key, asked);
        const standing = await asked.catch((error) => {
          standings.delete(key);
          throw error;
        });
        if (standing !== 'visitor') return standing === 'member' ? wholeSight : undefined;
        return {
          isMember: false,
          async only(things, issueOf) {
            const seen = await visible(
              project,
              things.flatMap((thing) => issueOf(thing) ?? []),
            );
            return things.filter((thing) => seen.has(issueOf(thing) ?? 0));
          },
        };
      },
    };
  };
}

/** A visitor gets a signed-in check's verdict, and nothing that its pages showed. */
export function asSeen({ isMember }: Sight, plan: Walked): Walked {
  if (isMember || plan.checks.every(({ signedOut }) => signedOut))
    return { ...plan, unready: isMember ? plan.unready : undefined };
  const bare = ({ criterion, verdict, flaky, signedOut }: CheckResult): CheckResult => ({
    criterion,
    verdict,
    flaky,
    signedOut,
    reason: 'It ran signed in, so only members of the project see its frames.',
    steps: [],
    cleanup: [],
    consoleErrors: [],
    failedRequests: [],
  });
  return {
    ...plan,
    unready: undefined,
    unrepeatable: undefined,
    checks: plan.checks.map((check) => (check.signedOut ? check : bare(check))),
  };
}
