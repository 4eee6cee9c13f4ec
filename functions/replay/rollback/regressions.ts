import { DamagedBlob } from '../../../shared/blobs/blobs.ts';
import { readDocument } from '../../../shared/blobs/documents.ts';
import { originsOf } from '../../../shared/config/config.ts';
import { wordsHash } from '../../../shared/issue/commands.ts';
import { savedPlans } from '../../../shared/issue/records.ts';
import { standings } from '../../../shared/roll/records.ts';
import {
  type CheckResult,
  type Entry,
  planResultSchema,
  type Roll,
  withResult,
} from '../../../shared/roll/roll.ts';
import { table } from '../../../shared/store/table.ts';
import type { Service } from '../service.ts';
import type { Facts } from './policy.ts';

/** So many stand for all in each try, and get the note. */
export const MAX_TRIED = 10;

export type Regression = Facts['regressions'][number] & { entry: Entry };

/** The proven plans that stopped holding in this roll, the most telling first. */
export async function regressionsIn(service: Service, roll: Roll): Promise<Regression[]> {
  const { project, store, blobs } = service;
  const found: Regression[] = [];
  for (const entry of roll.entries) {
    const { issue, verdict, subject } = entry;
    if (issue === undefined || verdict !== 'failed') continue;
    const { proven, regressedIn, last } = (await table(store, standings).get(project.id, subject)) ?? {};
    const saved = await table(store, savedPlans).get(project.id, issue);
    const stands = last?.verdict === 'failed' && saved?.plan === entry.plan && !saved.ending;
    if (!proven || regressedIn !== roll.sequence || !stands) continue;

    const before = await readDocument(blobs, proven.result, planResultSchema).catch((error) =>
      error instanceof DamagedBlob ? undefined : Promise.reject(error),
    );
    const wasTroubled = before?.checks.some((check) => isTroubled(service, check)) ?? true;
    const unfound = (await withResult(blobs, entry)).checks
      .filter((check) => check.verdict === 'failed' && !check.flaky)
      .every((check) => check.unfound && (wasTroubled || !isTroubled(service, check)));
    found.push({ issue, entry, flaky: entry.flaky, unfound, heldOn: proven.commit });
  }
  found.sort((a, b) => weightOf(b) - weightOf(a));

  const edited = new Set<Regression>();
  for (const one of found.slice(0, MAX_TRIED)) if (await isEdited(service, one)) edited.add(one);
  return found.filter((one) => !edited.has(one));
}

/** Those that a rollback rests on. A rename that came with the same deploy must not keep the fix from going live. */
export function mostTelling(regressions: Regression[]): Entry[] {
  const most = Math.max(...regressions.slice(0, 1).map(weightOf));
  return regressions
    .filter((one) => weightOf(one) === most)
    .slice(0, MAX_TRIED)
    .map(({ entry }) => entry);
}

function weightOf({ flaky, unfound }: Regression): number {
  return flaky ? 0 : unfound ? 1 : 2;
}

/** A control that is missing because the server or a script has begun to crash was not renamed. */
function isTroubled({ project }: Service, { failedRequests, consoleErrors }: CheckResult): boolean {
  const isOwn = (line: string) => originsOf(project).some((origin) => line.includes(` ${origin}/`));
  return (
    failedRequests.some((line) => isOwn(line) && / answered 5\d\d$/.test(line)) ||
    consoleErrors.some((line) => /^(Type|Reference|Syntax|Range)Error: /.test(line))
  );
}

/** Criteria that have changed, with no webhook to say so, move no traffic. */
async function isEdited({ project, store, forge }: Service, { issue }: Regression): Promise<boolean> {
  const [saved, current] = await Promise.all([
    table(store, savedPlans).get(project.id, issue),
    forge.issue(issue),
  ]);
  return !current || wordsHash(current.description) !== saved?.words;
}
