import { distance } from 'fastest-levenshtein';

/** The candidates that are closest to a word, closest first. */
export function closest(word: string, candidates: Iterable<string>, count: number): string[] {
  const wanted = word.slice(0, 100).toLowerCase();
  const cost = (candidate: string) => {
    const other = candidate.slice(0, 100).toLowerCase();
    const related = other.includes(wanted) || wanted.includes(other);
    return distance(wanted, other) / Math.max(wanted.length, other.length) - (related ? 0.3 : 0);
  };
  return [...new Set(candidates)]
    .map((candidate) => ({ candidate, cost: cost(candidate) }))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

/** Says that a word is unknown, and names the nearest right one. */
export function unknown(kind: string, word: string, known: Iterable<string>): string {
  const [nearest] = closest(word, known, 1);
  return `unknown ${kind} "${clip(word, 60).replaceAll('\n', ' ')}"${nearest ? `; did you mean "${nearest}"?` : ''}`;
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** Such as "2027-01-05 02:03 Asia/Kolkata". */
export function clockTime(at: number, timeZone: string): string {
  return `${new Date(at).toLocaleString('sv', { timeZone }).slice(0, 16)} ${timeZone}`;
}

/** Markdown less its HTML comments. The line breaks stay, so that later lines keep their numbers. */
export function withoutComments(text: string): string {
  return text.replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]/g, ''));
}
