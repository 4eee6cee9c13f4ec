import { textRules } from '../../../shared/plan/text-rules.ts';
import { fillText } from '../../../shared/plan/values.ts';

const { fold } = textRules();
const segmenter = new Intl.Segmenter('und', { granularity: 'word' });
const numberWords = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');

/** "1,200.00" and "1200" are one number, and so are "three" and "3". */
function plain(word: string): string {
  if (numberWords.includes(word)) return String(numberWords.indexOf(word));
  return /^\d[\d,.]*$/.test(word) ? word.replaceAll(',', '').replace(/\.0+$|^0+(?=\d)/g, '') : word;
}

/** The words and numbers of a text, less its placeholders. */
export function wordsOf(text: string): string[] {
  const spaced = fold(fillText(text, () => ' ')).replace(/(?<=\d)(?=\p{L})|(?<=\p{L})(?=\d)|[_:]/gu, ' ');
  return [...segmenter.segment(spaced)].flatMap(({ segment, isWordLike }) =>
    isWordLike ? [plain(segment)] : [],
  );
}

export const isNumber = (word: string) => /^\d/.test(word);

const stem = (word: string) =>
  word.length > 3 ? word.replace(/(ations?|ing|ed|es|s|e)$/, '').replace(/(.)\1$/, '$1') : word;

/** Whether the word is among these, give or take an ending: "booked" is among "booking", and "unpaid" is not among "paid". */
export function isAmong(word: string, words: string[]): boolean {
  return words.some((other) => (isNumber(word) ? other === word : stem(other) === stem(word)));
}

/** Too short or too common to tie an assertion to a criterion. */
export function isFiller(word: string): boolean {
  return /^([a-z]{1,2}|the|and|for|are|has|can|its|not|you|that|this|with|when|then|from|page|shows?|sees?)$/.test(
    word,
  );
}

/** What a criterion spells out: its quoted texts, its paths and its numbers in figures. */
export function literalsOf(criterion: string): string[] {
  const literal =
    /"([^"]+)"|“([^”]+)”|«([^»]+)»|「([^」]+)」|(?<!\w)['‘]([^'‘’]+)['’](?!\w)|(?<![\w/])(\/[\w/-]*\w)|(?<![\p{L}#])(\d(?:[\d.,:]*\d)?)/gu;
  return [...criterion.matchAll(literal)].flatMap((match) => match.slice(1).find(Boolean) ?? []);
}
