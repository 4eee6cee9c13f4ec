import type { FileChange } from '../forge/code.ts';
import type { ForgeProject } from '../forge/forge.ts';
import type { SavedPlan } from '../issue/records.ts';
import type { Walked } from '../roll/roll.ts';
import { protection } from './protected.ts';

const MAX_MERGE_REQUESTS = 5;
const MAX_SEARCHED = 20_000;

function termsOf(text: string): Set<string> {
  const split = text
    .slice(0, MAX_SEARCHED)
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase();
  return new Set(split.match(/\p{L}{3,}/gu)?.map((word) => word.replace(/(?<=\p{L}{3})(ing|ed|s)$/u, '')));
}

/** What the merge requests changed, likeliest cause first. A word counts more in a path, and the rarer it is. */
function rankSuspects(
  changes: FileChange[],
  { title, checks }: Pick<Walked, 'title' | 'checks'>,
): FileChange[] {
  const failed = checks.filter(({ verdict }) => verdict === 'failed');
  const clues = termsOf(
    [
      title,
      ...failed.flatMap((check) => [
        check.criterion,
        check.reason,
        check.steps.at(-1)?.sentence,
        ...check.consoleErrors,
        ...check.failedRequests,
      ]),
    ].join(' '),
  );
  const isProtected = protection([], []);
  const files = [...new Map(changes.map((change) => [change.paths.at(-1), change])).values()].map(
    (change) => ({
      change,
      inPath: termsOf(change.paths.join(' ')),
      inText: termsOf(change.hunks ?? ''),
      unlikely:
        change.paths.some((path) => isProtected(path) || /\.(md|txt|rst)$/i.test(path)) ||
        change.oddity !== undefined,
    }),
  );
  const rarity = new Map(
    [...clues].map((clue) => [
      clue,
      1 / Math.max(files.filter(({ inPath, inText }) => inPath.has(clue) || inText.has(clue)).length, 1),
    ]),
  );
  return files
    .map(({ change, inPath, inText, unlikely }) => {
      const score = [...rarity].reduce(
        (sum, [clue, weight]) => sum + weight * (inPath.has(clue) ? 3 : inText.has(clue) ? 1 : 0),
        1,
      );
      return { change, score: unlikely ? score / 10 : score };
    })
    .sort((a, b) => b.score - a.score)
    .map(({ change }) => change);
}

export async function suspectsOf(
  { code }: ForgeProject,
  { shipped }: SavedPlan,
  walked: Walked,
): Promise<FileChange[]> {
  const numbers = shipped?.mergeRequests?.slice(-MAX_MERGE_REQUESTS) ?? [];
  const diffs = await Promise.all(numbers.map((number) => code.diffOf(number)));
  return rankSuspects(
    diffs.flatMap(({ changes }) => changes),
    walked,
  );
}
