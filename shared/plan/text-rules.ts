export type TextRules = ReturnType<typeof textRules>;

/**
 * How text is compared. It refers to nothing outside itself, because the runner also sends its
 * source into pages, so that a page and a downloaded file are judged by one rule.
 */
export function textRules() {
  /** Stands where layout may or may not show a space, such as between two inline boxes. */
  const GAP = '\u2063';
  const unspacedScripts = 'scx=Han scx=Hiragana scx=Katakana sc=Hangul sc=Thai sc=Lao sc=Khmer sc=Myanmar';

  /** A Unicode class takes a fresh page milliseconds to build, so none is built for plain ASCII. */
  function isAnyOf(classes: string, character: string): boolean {
    return (
      character > '\x7f' &&
      new RegExp(`[${classes.replace(/\S+ ?/g, (one) => `\\p{${one.trim()}}`)}]`, 'u').test(character)
    );
  }

  const isWordCharacter = (character: string) => /[a-z\d]/i.test(character) || isAnyOf('L N M', character);

  function fold(text: string): string {
    return text
      .replace(/[‘’‚‛ʼ′`´“”„‟″«»"]/g, "'")
      .normalize('NFKC')
      .toUpperCase()
      .toLowerCase()
      .replace(/ς/g, 'σ')
      .replace(/i\u0307/g, 'i')
      .replace(/\u2010/g, '-')
      .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|\ufe0f/g, '')
      .replace(/\s+/g, ' ')
      .trim();
  }

  /** Whether the place between two characters of the text is inside a word or a number. */
  function splitsWord(text: string, at: number): boolean {
    const before = [...text.slice(Math.max(0, at - 2), at)].pop() ?? '';
    const after = [...text.slice(at, at + 2)][0] ?? '';
    if (isAnyOf('M', after)) return true;
    if (/\d[.,]$/.test(text.slice(Math.max(0, at - 2), at)) && /\d/.test(after)) return true;
    if (/\d/.test(before) && /^[.,]\d/.test(text.slice(at, at + 2))) return true;
    return [before, after].every((side) => isWordCharacter(side) && !isAnyOf(unspacedScripts, side));
  }

  /** Where `wanted` ends if it starts at `start`, or -1. A gap passes for a space or for nothing. */
  function endOfMatch(text: string, wanted: string, start: number): number {
    let at = start;
    for (let i = 0; i < wanted.length; i++) {
      const from = at;
      while (text[at] === GAP || (wanted[i] === ' ' && text[at] === ' ')) at++;
      if (wanted[i] === ' ' ? at === from : text[at++] !== wanted[i]) return -1;
    }
    return at;
  }

  function contains(whole: string, part: string): boolean {
    const text = fold(whole);
    const wanted = fold(part);
    if (wanted === '') return false;
    for (let at = text.indexOf(wanted.charAt(0)); at >= 0; at = text.indexOf(wanted.charAt(0), at + 1)) {
      const end = endOfMatch(text, wanted, at);
      if (end >= 0 && !splitsWord(text, at) && !splitsWord(text, end)) return true;
    }
    return false;
  }

  function equals(shown: string, wanted: string): boolean {
    const text = fold(shown).replace(/^[ \u2063]+|(?<![ \u2063])[ \u2063]+$/g, '');
    return endOfMatch(text, fold(wanted), 0) === text.length;
  }

  /** The text on one line, as a person would quote it. */
  function tidy(text: string): string {
    return text.replace(/[\s\u2063]+/g, ' ').trim();
  }

  return { GAP, isWordCharacter, fold, contains, equals, tidy };
}
