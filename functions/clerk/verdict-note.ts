import type { IssueChange } from '../../shared/forge/forge.ts';
import { whereItStopped } from '../../shared/note/failure.ts';
import {
  bullets,
  code,
  image,
  joined,
  listed,
  type Markdown,
  md,
  paragraphs,
} from '../../shared/note/markdown.ts';
import { sheetLink } from '../../shared/note/sheet-link.ts';
import type { CheckResult, Roll, Walked } from '../../shared/roll/roll.ts';
import { short, type Verdict, worstFirst } from '../../shared/roll/verdict.ts';
import type { News } from './decide.ts';

const STRIP_LENGTH = 5;
const MAX_FAILING_FRAMES = 3;
const MAX_SUSPECTS = 3;

export interface Story {
  roll: Roll;
  walked: Walked;
  news: News;
  change: IssueChange;
  /** The address of each frame that has been uploaded. */
  images: Map<string, string>;
  /** The files that shipped it, likeliest at fault first. */
  suspects: string[];
  boardUrl: string | undefined;
  bot: string;
}

const marks: Record<Verdict, Markdown> = {
  held: md`✅`,
  failed: md`❌`,
  needs_person: md`🙋`,
  not_checked: md`⏸️`,
};

const failingFrame = ({ steps }: CheckResult) => steps.find(({ ok }) => !ok)?.frame ?? [];

/** For a plan that held, a strip from its first frame to its last. Otherwise the frames where checks stopped. */
export function framesToShow(checks: CheckResult[], verdict: Verdict): string[] {
  if (verdict !== 'held')
    return [...new Set(worstFirst(checks).flatMap(failingFrame))].slice(0, MAX_FAILING_FRAMES);
  const all = [...new Set(checks.flatMap(({ steps }) => steps.flatMap(({ frame }) => frame ?? [])))];
  const picks = Array.from({ length: STRIP_LENGTH }, (_, place) =>
    Math.round((place * (all.length - 1)) / (STRIP_LENGTH - 1)),
  );
  return all.filter((_, index) => picks.includes(index));
}

export function verdictNote(story: Story): Markdown {
  const { roll, walked, images, suspects, boardUrl } = story;
  const strip = [...images.values()].map((url, index) => image(md`Frame ${index + 1}`, url, 180));
  return paragraphs(
    headline(story),
    ...worstFirst(walked.checks).map((check) => checkLines(check, images)),
    walked.verdict === 'held' && joined(strip, ' '),
    suspects.length > 0 &&
      md`Of the files that shipped it, look first at ${listed(suspects.slice(0, MAX_SUSPECTS).map((path) => code(path)))}.`,
    advice(story),
    footer(roll, boardUrl, walked.subject),
  );
}

function headline({ roll, walked: { verdict }, news, change }: Story): Markdown {
  const where = md`on ${code(short(roll.commit ?? ''))} at ${code(roll.url)}`;
  if (verdict === 'held') {
    const title = news === 'recovery' ? md`Holds now` : md`Held`;
    return md`**${title}** ${where}.${change.state && md` Closed as proven.`}`;
  }
  if (verdict !== 'failed') return md`**Needs a person.** A browser could not settle this ${where}.`;
  const title = news === 'regression' ? md`**Regressed.** It held before, and fails` : md`**Failed**`;
  return md`${title} ${where}.${change.state && md` Reopened.`}`;
}

function checkLines(check: CheckResult, images: Map<string, string>): Markdown {
  const { criterion, verdict, steps, flaky, script } = check;
  const stopped = steps.findIndex(({ ok }) => !ok);
  const url = images.get(steps[stopped]?.frame ?? '');
  const why = whereItStopped(check);
  const clues =
    verdict === 'failed' ? [...check.failedRequests.slice(-2), ...check.consoleErrors.slice(-2)] : [];
  return paragraphs(
    md`${marks[verdict]} ${code(criterion)}${flaky && md` (flaky: not every try went this way)`}`,
    why && md`> ${why}`,
    script &&
      md`A model wrote its steps. To change them, put them under the criterion and edit them there.\n${bullets(script.map((sentence) => code(sentence)))}`,
    clues.length > 0 && md`The page reported:\n${bullets(clues.map((clue) => code(clue)))}`,
    url ? image(md`The frame of step ${stopped + 1}`, url, 560) : undefined,
  );
}

function advice({
  walked: { verdict, checks, obstacles = [], unrepeatable },
  bot,
}: Story): Markdown | undefined {
  const comment = (words: string) => code(`@${bot} ${words}`);
  if (unrepeatable)
    return md`It won't be replayed, because a second run did not hold: ${code(unrepeatable)} Give it \`[[unique]]\` data or cleanup steps, then comment ${comment('prove')}.`;
  if (verdict !== 'needs_person') return undefined;
  const signOff = md`Once you have seen it work, comment ${comment('accept REASON')}.`;
  if (obstacles.length > 0)
    return paragraphs(
      md`Its steps can't be read. Edit the description, and they run again.`,
      bullets(obstacles.map((line) => code(line))),
    );
  if (checks.length > 0) return signOff;
  return md`It has no criteria: list them under a heading \`Acceptance criteria\`, each with steps such as \`Open /rooms\` and \`See "Booked"\`. ${signOff}`;
}

/** The whole hash, so that the issue is a witness to the chain. */
export function footer({ hash, sequence }: Roll, boardUrl: string | undefined, subject?: string): Markdown {
  const sheet = sheetLink(md`See every frame on the sheet`, boardUrl, hash, subject);
  return joined([sheet, md`roll ${sequence}, ${code(hash)}`], ' · ');
}
