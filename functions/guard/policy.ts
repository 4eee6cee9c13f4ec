import type { Protection } from '../../shared/fix/protected.ts';
import { type Fix, MAX_FIXES } from '../../shared/fix/records.ts';
import type { Diff, MergeRequest, Pipeline, Scan } from '../../shared/forge/code.ts';
import { type Condition, conditionsOf, type Finding } from '../../shared/note/conditions.ts';
import { code, commitCode, listed, Markdown, md } from '../../shared/note/markdown.ts';
import { type Pause, pauseWords } from '../../shared/pause/pause.ts';

const MAX_FILES = 3;
const MAX_LINES = 40;
const HARMLESS = ['info', 'low', 'medium'];

export interface DiffFacts {
  diff: Diff;
  isProtected: Protection;
}

export interface Facts extends DiffFacts {
  mayMerge: boolean;
  mergeRequest: MergeRequest;
  botId: number;
  /** The fixer's record of this branch, and of its issue's other merge requests. */
  fix: Fix | undefined;
  earlier: Fix[];
  plan: 'never held' | 'has held' | 'gone';
  commits: string[];
  pipeline: Pipeline | undefined;
  scans: Scan[];
  pause: Pause | undefined;
  timeZone: string;
}

const diffRules: Record<string, (facts: DiffFacts) => Finding> = {
  [`At most ${MAX_FILES} files`]: ({ diff: { changes, unlisted } }) => {
    const files = changes.length + unlisted;
    return files === 0 ? [false, md`Nothing has changed`] : [files <= MAX_FILES, md`${files} changed`];
  },
  [`At most ${MAX_LINES} changed lines`]: ({ diff }) => {
    const lines = diff.changes.reduce((sum, change) => sum + change.lines, 0);
    return [lines <= MAX_LINES, md`${lines} added or removed`];
  },
  'No protected path': ({ diff, isProtected }) =>
    noneOf(
      diff.changes
        .flatMap(({ paths }) => paths)
        .flatMap((path) => {
          const kind = isProtected(path);
          return kind ? md`${code(path)} is ${new Markdown(kind)}` : [];
        }),
      md`None is touched`,
    ),
  'No binary, link, mode change or truncated diff': ({ diff: { changes, unlisted } }) =>
    noneOf(
      [
        ...changes.flatMap(({ paths, oddity }) =>
          oddity ? md`${code(paths.at(-1) ?? '')} is ${new Markdown(oddity)}` : [],
        ),
        ...(unlisted > 0 ? [md`GitLab doesn't list every file`] : []),
      ],
      md`All of it is text that can be read`,
    ),
};

/** The conditions that a diff alone can meet. */
export function diffPolicy(facts: DiffFacts): Condition[] {
  return conditionsOf(diffRules, facts);
}

/** Whether a fix may merge with no person. Whatever can't be seen counts against it. */
export function mergePolicy(facts: Facts): Condition[] {
  return conditionsOf<Facts>(
    {
      '`guard.merge` is set': ({ mayMerge }) => [
        mayMerge,
        mayMerge ? md`It is` : md`Merging is left to people in this project`,
      ],
      'It is the fixer’s own merge request': fixersOwn,
      'Its plan has never held': neverHeld,
      ...diffRules,
      'A scan report, with nothing high or critical': scanned,
      'A green pipeline on the head commit': green,
      'Nobody else’s commits': ({ fix, commits, mergeRequest }) =>
        noneOf(
          [...new Set([...commits, mergeRequest.head])]
            .filter((commit) => commit !== fix?.commit)
            .map((commit) => md`${commitCode(commit)} is not the fixer's`),
          md`Its one commit is the fixer's`,
        ),
      [`At most ${MAX_FIXES} fixes an issue, and never the same twice`]: notTooOften,
      'The project is not paused': ({ pause, timeZone }) =>
        pause ? [false, pauseWords(pause, timeZone)] : [true, md`It isn't`],
      'GitLab’s own rules allow it': ({ mergeRequest: { mergeability } }) => [
        mergeability === 'mergeable',
        md`GitLab says ${code(mergeability)}`,
      ],
    },
    facts,
  );
}

function noneOf(faults: Markdown[], otherwise: Markdown): Finding {
  return faults.length > 0 ? [false, listed(faults)] : [true, otherwise];
}

function fixersOwn({ fix, mergeRequest: { number, author, intoDefaultBranch }, botId }: Facts): Finding {
  if (author.id !== botId || fix?.mergeRequest !== number)
    return [false, md`${code(author.username)} opened it, and not for a failure that we saw`];
  return intoDefaultBranch
    ? [true, md`It was opened for #${fix.issue}`]
    : [false, md`It no longer targets the default branch`];
}

function neverHeld({ plan }: Facts): Finding {
  if (plan === 'gone') return [false, md`The failure that it answers no longer stands`];
  return plan === 'has held'
    ? [false, md`It has held, and a regression's fix needs a person`]
    : [true, md`It has only failed`];
}

function scanned({ scans }: Facts): Finding {
  if (scans.length === 0) return [false, md`No job left a security report`];
  const faults = scans.flatMap(({ job, severities }) => {
    if (!severities) return md`the report of ${code(job)} can't be read`;
    // The findings themselves are for Developers, and a merge request may be public.
    const { length } = severities.filter((severity) => !HARMLESS.includes(severity));
    return length > 0 ? md`${code(job)} has ${length} of high, critical or unknown severity` : [];
  });
  return noneOf(faults, md`Nothing in ${listed(scans.map(({ job }) => code(job)))}`);
}

function green({ pipeline, mergeRequest }: Facts): Finding {
  const head = commitCode(mergeRequest.head);
  if (!pipeline?.isOnHead) return [false, md`No pipeline has run on ${head}`];
  if (pipeline.status === 'running') return [false, md`It is still running`];
  return pipeline.status === 'passed'
    ? [true, md`It passed on ${head}`]
    : [false, md`It did not pass on ${head}`];
}

function notTooOften({ fix, earlier }: Facts): Finding {
  const twin = earlier.find(({ proposal }) => proposal?.fingerprint === fix?.proposal?.fingerprint);
  if (twin) return [false, md`!${twin.mergeRequest} made the same change`];
  return [earlier.length < MAX_FIXES, md`This is number ${earlier.length + 1}`];
}
