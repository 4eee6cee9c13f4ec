import { whereItStopped } from '../../shared/note/failure.ts';
import { code, commitCode, Markdown, md, paragraphs } from '../../shared/note/markdown.ts';
import { sheetLink } from '../../shared/note/sheet-link.ts';
import type { Roll, Walked } from '../../shared/roll/roll.ts';

export interface Grounds {
  issue: number;
  roll: Roll;
  walked: Walked;
  why: string;
  /** The merge request has no reader who couldn't see the failure. */
  mayQuote: boolean;
  boardUrl: string | undefined;
}

/** No closing word comes before the issue's number: only a roll closes it. */
export function fixDescription({ issue, roll, walked, why, mayQuote, boardUrl }: Grounds): Markdown {
  const failed = mayQuote ? walked.checks.filter(({ verdict }) => verdict === 'failed').slice(0, 3) : [];
  const evidence = paragraphs(
    ...failed.map((check) => md`❌ ${code(check.criterion)}\n\n> ${whereItStopped(check)}`),
    mayQuote && why !== '' && md`The model's reason: ${code(why, 600)}`,
  );
  return paragraphs(
    md`Related to #${issue}, which fails on ${commitCode(roll.commit ?? '')} and has never held. A model proposed this edit.`,
    // GitLab closes issues that a description names, even in a code span.
    new Markdown(evidence.source.replace(/(#|issues\/|work_items\/|\[issue:|GL-)(?=\d)/gi, '$1\u2060')),
    md`Merging leaves the issue open. The next deploy replays the same plan, and that settles it.`,
    sheetLink(md`See every frame on the sheet`, boardUrl, roll.hash, walked.subject),
    md`roll ${roll.sequence}, ${code(roll.hash)}`,
  );
}
