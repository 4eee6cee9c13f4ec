import type { Project } from '../../../shared/config/config.ts';
import { bullets, code, type Markdown, md, paragraphs } from '../../../shared/note/markdown.ts';

export function helpNote(username: string, { coldstart }: Project): Markdown {
  const say = (words: string) => code(`@${username} ${words}`);
  return paragraphs(
    md`**Here is what you can ask me.** Start a comment with one of these.`,
    bullets([
      md`${say('explore')}: a short tour of the code that an issue is about. Add \`tour\` for a CodeTour file.`,
      md`${say('impact')}: what a merge request's changes reach, and the tests to run.`,
      md`${say('resolve')}: each of its conflicts, explained.`,
      md`${say('triage')}: why its pipeline is red, and whether that is yours to fix.`,
    ]),
    md`Developers can also say:`,
    bullets([
      md`${say('discover')}, with any skills: files up to three first tasks.`,
      md`\`prove\`, \`retire\` or \`accept REASON\`: checks an issue in production, stops checking it, or signs it off.`,
      md`\`pause\`, \`resume\`, \`rollback\` or \`rollback undo\`: for merges and traffic.`,
      ...(coldstart ? [md`\`verify\`, \`retry\` or \`stop\`: proves that the README's setup works.`] : []),
    ]),
  );
}
