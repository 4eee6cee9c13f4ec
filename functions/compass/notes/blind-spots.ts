import { listed, type Markdown, md } from '../../../shared/note/markdown.ts';
import { isInstalled, otherLanguageOf } from '../code/files.ts';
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
