import type { Runtime } from '../../../shared/coldstart/plan.ts';
import type { DocLine } from './document.ts';
import { isAboutSetup } from './project.ts';

/** A version that a document names. With no sign, it is that one or the first of several. */
export interface Bound {
  sign: string;
  version: string;
}

const number = String.raw`\d{1,2}(?:\.\d+){0,2}`;

/** How people write comparisons, and the sign for each. */
const spellings: [RegExp, string][] = [
  [/&gt;|\\>/g, '>'],
  [/&lt;|\\</g, '<'],
  [/≥|&ge;|=>|\b(greater|higher) than or equal to|\bat least|\bno (older|earlier|lower|less) than/gi, '>='],
  [/≤|&le;|\b(less|lower) than or equal to|\bat most|\bup to|\bno (newer|later|higher) than/gi, '<='],
  [/\b(newer|later|higher|greater) than|(?<!\b(or|and) )\babove/gi, '>'],
  [/\b(older|earlier|lower|less) than|(?<!\b(or|and) )\bbelow|\bprior to/gi, '<'],
  [
    new RegExp(String.raw`\bv?(${number})(?:\.x)?,? \(?(?:or|and) (?:older|earlier|lower|below)`, 'gi'),
    '<=$1',
  ],
  // From "> Node 16" to "Node >16". A sign at the line's start is a quotation's.
  [/(?<=\w )([<>]=?) ?(node(?:\.?js)?|python)\b(?: versions?)? ?/gi, '$2 $1'],
];

const lead = '(?:[ :@|(^~-]|versions?|lts|between|from|must be|is){0,24}';
const named: Record<Runtime['name'], RegExp> = {
  node: new RegExp(
    String.raw`\b(?:node(?:\.?js)?${lead}|nvm (?:use|install) )([<>]?=?=?) ?v?(${number}|lts/[a-z]+)\b`,
    'i',
  ),
  python: new RegExp(
    String.raw`\b(?:python${lead}|pyenv (?:install|local) )([<>]?=?=?) ?v?([23]\.\d{1,2}(?:\.\d+)?)\b`,
    'i',
  ),
};
const secondBound = new RegExp(String.raw`^(?:\.x|[ ,(]|and|but)*([<>]=?) ?v?(${number})\b`);

const asksFor =
  /requir|\bneeds?\b|\binstall|make sure|ensure|\bor (later|newer|higher|above)|\d\+|>|^(nvm|pyenv) /i;
const speaksOfOthers =
  /\b(no longer|end.of.life|EOL|not (be )?support\w*|unsupported|dropped|deprecated|older|prior|before|earlier|if you|only(?! (prereq|requir|depend|works|runs|supports))|for example|won't|doesn't|does not)\b/i;

/** What a line asks of the runtime's version: nothing, one bound or two. */
export function boundsIn(line: DocLine, name: Runtime['name']): Bound[] {
  const plain = line.text
    .slice(0, 500)
    .replace(/!\[[^\]]*\]|\]\([^)]*\)|\]\[[^\]]*\]|<\/?[a-z][^<>]*>|https?:\S+|[*`[\]]/g, '');
  const words = spellings.reduce((text, [spelling, sign]) => text.replace(spelling, sign), plain);
  for (const clause of words.split(/[.;] |, and (?![<>])/)) {
    const found = named[name].exec(clause);
    if (!found || speaksOfOthers.test(clause) || !(isAboutSetup(line) || asksFor.test(clause))) continue;
    const [before, after] = [clause.slice(0, found.index), clause.slice(found.index + found[0].length)];
    const bounds = [found, secondBound.exec(after)].flatMap((match) =>
      match ? [{ sign: match[1] ?? '', version: match[2] ?? '' }] : [],
    );
    if (bounds.some(({ sign }) => !sign.startsWith('<')) || isRequirement(before, after)) return bounds;
  }
  return [];
}

/** A ceiling alone is mostly an aside, such as "On Node < 18, install a polyfill". */
function isRequirement(before: string, after: string): boolean {
  return (
    /\b(requires?|needs?|use|install|only (works|runs) (on|with))( an?)?:? $/i.test(before) ||
    (/^\W*$/.test(before) && /^(\.x)?\W*( is (required|needed)\W*)?$/.test(after))
  );
}
