import {
  block,
  code,
  folded,
  link,
  listed,
  type Markdown,
  md,
  paragraphs,
} from '../../../shared/note/markdown.ts';
import { REDACTED } from '../../../shared/secret/redact.ts';
import { type Cite, count, firstFew } from '../notes/words.ts';
import type { Finding, Spot } from './triage.ts';

export interface Job {
  name: string;
  url?: string;
  reason?: string;
}

/** A log can be erased when a token slips into it. A note is mailed out at once. */
const tokens =
  /\b(?:gl[a-z]{2,5}-|gh[opsur]_|github_pat_|npm_|xox[a-z]-|sk[-_]|AKIA|eyJ)[\w.-]{16,}|(?<=\b(?:Bearer|Basic) )[\w.+/=-]{16,}|(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)|(?<=(?:TOKEN|SECRET|PASSWORD|_KEY)=)\S+/g;
const masked = (text: string) => text.replace(tokens, REDACTED);

const named = ({ name, url }: Job) => (url ? link(code(name), url) : code(name));

function verdictOn(
  { whose, passesOnTarget, spots }: Finding,
  target: Markdown | undefined,
): Markdown | undefined {
  if (whose === 'infrastructure')
    return md`**This is the infrastructure, and not your change.** Retry the job. If it fails the same way, tell a maintainer.`;
  if (whose === 'target')
    return md`**This is already red on ${target}.** The same job fails there in the same way, so it isn't yours to fix. Merge ${target} in once it is green.`;
  if (whose === 'unclear')
    return (
      target &&
      md`**I can't tell whose this is.** The log names no file that you changed, and ${target} has no run to settle it.`
    );
  const isInChange = spots.some(({ changed }) => changed);
  const evidence = isInChange
    ? md`It points at code that you changed${passesOnTarget && md`, and the job passes on ${target}`}`
    : md`The job passes on ${target}`;
  return md`**This looks like yours.** ${evidence}.`;
}

function spotLine({ path, line, changed }: Spot, cite: Cite): Markdown {
  return md`${cite(path, line)}${changed && (changed === 'line' ? md`, a line that you changed` : md`, in a file that you changed`)}`;
}

export function findingWords(job: Job, finding: Finding, cite: Cite, target?: string): Markdown {
  const {
    causes: [first, ...others],
    spots,
    whose,
  } = finding;
  const lines = first && md`lines ${first.firstLine} to ${first.lastLine} of the log`;
  return paragraphs(
    md`#### ${named(job)}`,
    verdictOn(finding, target === undefined ? undefined : code(target)),
    first
      ? paragraphs(
          md`From ${job.url && lines ? link(lines, `${job.url}#L${first.firstLine}`) : lines}:`,
          block(first.lines.map(({ text }) => masked(text).slice(0, 300)).join('\n'), 'plaintext'),
        )
      : md`Its log shows no cause${job.reason !== undefined && md`, and GitLab gives ${code(job.reason)}`}.`,
    spots.length > 0 &&
      paragraphs(
        md`Look at:`,
        firstFew(spots, 5, (spot) => spotLine(spot, cite)),
      ),
    first?.command !== undefined &&
      whose !== 'infrastructure' &&
      paragraphs(md`To see it on your machine:`, block(masked(first.command), 'shell')),
    others.length > 0 &&
      folded(
        md`${count(others.length, 'other possible cause')}`,
        firstFew(others, 4, ({ firstLine, summary }) => md`line ${firstLine}: ${code(masked(summary), 160)}`),
      ),
  );
}

export function triageNote(pipeline: Markdown, findings: Markdown[], unread: Job[], hidden: Job[]): Markdown {
  const failed = findings.length + unread.length + hidden.length;
  return paragraphs(
    failed > 0
      ? md`**${count(failed, 'job')} failed in ${pipeline}.**`
      : md`**No job failed in ${pipeline}.** If it is red, it never started one: its page says why, such as a mistake in \`.gitlab-ci.yml\`.`,
    ...findings,
    unread.length > 0 && md`Also red, and not read: ${listed(unread.map(named))}.`,
    hidden.length > 0 &&
      md`${listed(hidden.map(named))} failed in another project, whose logs may not be quoted here.`,
  );
}
