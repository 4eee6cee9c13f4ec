import { listed, type Markdown, md, paragraphs } from '../../../shared/note/markdown.ts';
import { isInstalled, otherLanguageOf } from '../code/files.ts';
import type { CodeMap } from '../code/map.ts';
import { count, ours } from './words.ts';

/** Says what part of these files is in languages that aren't parsed, if any is. */
export function otherLanguages(paths: Iterable<string>): Markdown | false {
  const languages = [...paths].flatMap((path) => (isInstalled(path) ? [] : (otherLanguageOf(path) ?? [])));
  const names = listed([...new Set(languages)].map(ours));
  return (
    languages.length > 0 &&
    md`I read JavaScript, TypeScript and Python, so I can't see into ${count(languages.length, 'file')} in ${names}.`
  );
}

/** What an answer about a whole project may have missed. */
export function blindSpots({ tree, unread }: CodeMap): Markdown {
  return paragraphs(
    otherLanguages(tree.keys()),
    unread.length > 0 &&
      md`I couldn't parse ${count(unread.length, 'file')}, so I may have missed something there.`,
  );
}
