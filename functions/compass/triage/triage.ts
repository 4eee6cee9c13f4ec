import { type Cause, causesIn, type Place } from '../../../shared/ci-log/causes.ts';
import type { Log } from '../../../shared/ci-log/log.ts';
import type { Revision } from '../../../shared/forge/history.ts';

const MAX_LOOKUPS = 12;

/** GitLab's reasons for a job that never got a fair try. */
const outsideReasons =
  /^(runner_|api_failure|scheduler_failure|stuck_|no_matching_runner|ci_quota|data_integrity|stale_schedule)/;

export interface Failure {
  log: Log;
  /** The forge's word for why it ended. */
  reason?: string;
  /** The last log of the same job that passed. */
  green?: Log;
  /** How the same job last ended on the target branch, with its log if it failed. */
  onTarget?: 'passed' | Log;
}

/** The commit that was tested, and what the merge request changed. */
export interface Work {
  text(path: string): Promise<string | undefined>;
  revisions: Revision[];
}

export interface Spot {
  path: string;
  line?: number;
  changed: 'line' | 'file' | undefined;
}

export interface Finding {
  whose: 'yours' | 'target' | 'infrastructure' | 'unclear';
  /** Likeliest first. */
  causes: Cause[];
  spots: Spot[];
  passesOnTarget: boolean;
}

/** The lines that a diff adds, by their numbers in the new file. */
function addedLines(hunks = ''): Set<number> {
  const added = new Set<number>();
  let at = 0;
  for (const line of hunks.split('\n')) {
    if (line.startsWith('@@')) at = Number(/\+(\d+)/.exec(line)?.[1]);
    else if (line.startsWith('+')) added.add(at++);
    else if (line.startsWith(' ')) at++;
  }
  return added;
}

/** A log names a file from the runner's root, or from the folder that a command ran in. */
function candidatesFor({ path: printed }: Place, { revisions }: Work): string[] {
  const parts = printed
    .replace(/^file:\/\//, '')
    .split(/[/\\]/)
    .filter((part) => part && part !== '.');
  if (parts.some((part) => /^(node_modules|site-packages|\.\.)$/.test(part))) return [];
  const isAbsolute = /^(file:|[/\\]|\w:)/.test(printed);
  const tails = isAbsolute ? parts.map((_, at) => parts.slice(at).join('/')).slice(1) : [parts.join('/')];
  const changed = revisions.flatMap(({ after }) =>
    after?.path.endsWith(`/${parts.join('/')}`) ? [after.path] : [],
  );
  const isOutside = isAbsolute && /^(usr|opt|lib|nix)$/.test(parts[0] ?? '') && !parts.includes('app');
  return isOutside ? [] : [...tails, ...(changed.length === 1 ? changed : [])];
}

/** The places that exist at the commit. A line past a file's end is of some built copy, and is dropped. */
async function spotsOf({ places }: Cause, work: Work): Promise<Spot[]> {
  const spots = new Map<string, Spot>();
  const texts = new Map<string, string | undefined>();
  for (const place of places)
    for (const path of candidatesFor(place, work)) {
      if (!texts.has(path) && texts.size < MAX_LOOKUPS) texts.set(path, await work.text(path));
      const text = texts.get(path);
      if (text === undefined) continue;
      const line = place.line && place.line <= text.trimEnd().split('\n').length ? place.line : undefined;
      const revision = work.revisions.find(({ after }) => after?.path === path);
      const changed = revision && (line && addedLines(revision.hunks).has(line) ? 'line' : 'file');
      spots.set(`${path}:${line}`, { path, line, changed });
      break;
    }
  return [...spots.values()].slice(0, 5);
}

/** Why one job failed, where, and whose it is to mend. */
export async function triage({ log, reason, green, onTarget }: Failure, work: Work): Promise<Finding> {
  const found = causesIn(log, green);
  const known = new Set(
    typeof onTarget === 'object' ? causesIn(onTarget, green).map(({ signature }) => signature) : [],
  );
  // A branch that is red already may hide a second failure that is new.
  const fresh = found.find(({ signature, kind }) => !known.has(signature) && /test|compile|lint/.test(kind));
  const causes =
    found[0] && known.has(found[0].signature) && fresh
      ? [fresh, ...found.filter((one) => one !== fresh)]
      : found;
  const [first] = causes;
  const spots = first ? await spotsOf(first, work) : [];
  const passesOnTarget = onTarget === 'passed';

  function whose(): Finding['whose'] {
    if (outsideReasons.test(reason ?? '') || first?.kind === 'infrastructure') return 'infrastructure';
    if (first && known.has(first.signature)) return 'target';
    const isOfCode = first !== undefined && first.kind !== 'timeout';
    return spots.some(({ changed }) => changed) || (passesOnTarget && isOfCode) ? 'yours' : 'unclear';
  }
  return { whose: whose(), causes, spots, passesOnTarget };
}
