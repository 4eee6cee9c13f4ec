import { clip, closest } from '../input/words.ts';
import { cleanupPattern, commonClauses, fieldOf, forms, optionForms, slotKind } from './grammar.ts';
import { locators, roles } from './target.ts';
import { readTarget } from './target-sentence.ts';
import { keyword, type Token, tokenize } from './tokens.ts';

type Fields = Record<string, unknown>;

/** What a sentence says. The fields are unchecked: validation treats them like a plan's. */
export interface Sentence {
  kind: 'step' | 'cleanup' | 'option';
  fields: Fields;
}

const MAX_LENGTH = 10_000;
const MAX_WORDS_TO_MEND = 30;

export function readSentence(sentence: string): Sentence | undefined {
  if (sentence.length > MAX_LENGTH) return undefined;
  const tokens = tokenize(sentence.replace(cleanupPattern, ''));
  const step = readStep(tokens);
  if (step) return { kind: cleanupPattern.test(sentence) ? 'cleanup' : 'step', fields: step };
  const option = optionForms.map((form) => readWhole(form, [], tokens)).find(Boolean);
  return option && { kind: 'option', fields: option };
}

const formsByFirstWord = new Map<string, { verb: string; form: string; clauses: string[] }[]>();
for (const [verb, { say, also = [], clauses = [] }] of Object.entries(forms))
  for (const form of [say, ...also])
    for (const word of wordsOf(form.replace(/ .*/, '')))
      formsByFirstWord.set(word, [
        ...(formsByFirstWord.get(word) ?? []),
        { verb, form, clauses: [...clauses, ...commonClauses] },
      ]);

const vocabulary = [
  ...new Set(
    Object.values(forms)
      .flatMap(({ say, also = [], clauses = [] }) => [say, ...also, ...clauses])
      .flatMap((phrase) => phrase.split(/[ |]/))
      .filter((part) => !fieldOf(part)),
  ),
  ...roles,
  ...locators,
];

function readStep(tokens: Token[]): Fields | undefined {
  for (const { verb, form, clauses } of formsByFirstWord.get(keyword(tokens[0]) ?? '') ?? []) {
    const fields = readWhole(form, clauses, tokens);
    if (fields) return { do: verb, ...fields };
  }
  return undefined;
}

/** Reads `form` from `start`, then any of the clauses, to the last token. */
function readWhole(form: string, clauses: string[], tokens: Token[], start = 0): Fields | undefined {
  for (const [fields, end] of readParts(form.split(' '), tokens, start)) {
    if (end === tokens.length) return fields;
    for (const clause of clauses) {
      const others = clauses.filter((other) => other !== clause);
      const rest = readWhole(clause, others, tokens, end);
      if (rest) return { ...fields, ...rest };
    }
  }
  return undefined;
}

function* readParts([part, ...rest]: string[], tokens: Token[], at: number): Generator<[Fields, number]> {
  if (part === undefined) return yield [{}, at];
  const field = fieldOf(part);
  if (!field) {
    if (wordsOf(part).includes(keyword(tokens[at]) ?? '')) yield* readParts(rest, tokens, at + 1);
    return;
  }
  for (const [value, next] of readSlot(field, tokens, at)) {
    for (const [fields, end] of readParts(rest, tokens, next)) yield [{ [field]: value, ...fields }, end];
  }
}

function wordsOf(part: string): string[] {
  return part.toLowerCase().replace(/[(:]/g, '').split('|');
}

function readSlot(field: string, tokens: Token[], at: number): Iterable<[unknown, number]> {
  const kind = slotKind(field);
  if (kind === 'target') return readTarget(tokens, at);
  if (kind === 'flag') return [[true, at]];
  const token = tokens[at];
  const value = token && readValue(field, token);
  return value === undefined ? [] : [[value, at + 1]];
}

function readValue(field: string, token: Token): unknown {
  const text = token.quoted ? token.text : token.text.replace(/(?<=.),$/, '');
  switch (slotKind(field)) {
    case 'path':
      return token.quoted || /^(\/|\[\[|[a-z]+:)/i.test(text) ? text : undefined;
    case 'word':
      return text;
    case 'choice':
      return keyword(token);
    case 'number':
      return /^\d+$/.test(text) ? Number(text) : undefined;
    case 'json':
      try {
        return JSON.parse(text);
      } catch {
        return undefined;
      }
    default:
      return token.quoted || /^\[\[.+\]\]$/.test(text) ? text : undefined;
  }
}

/** The sentence with one misspelt word put right, if that makes it a step. */
export function mendSentence(sentence: string): { wrong: string; right: string } | undefined {
  const tokens = tokenize(sentence.slice(0, MAX_LENGTH).replace(cleanupPattern, ''));
  if (
    tokens.length > MAX_WORDS_TO_MEND ||
    !tokens.some((token) => token.quoted || token.text.startsWith('/'))
  )
    return undefined;
  // Unless it starts as a step does, only its first word can be the one.
  const suspects = formsByFirstWord.has(keyword(tokens[0]) ?? '') ? tokens : tokens.slice(0, 1);
  for (const [index, token] of suspects.entries()) {
    if (token.quoted) continue;
    const near = vocabulary.filter((word) => isTypoOf(token.text, word));
    const right = closest(token.text, near, 5).find((word) =>
      readStep(tokens.with(index, { text: word, quoted: false })),
    );
    if (right) return { wrong: token.text, right };
  }
  return undefined;
}

/** A slip adds, drops, changes or swaps a letter, so it leaves nearly the same letters. */
function isTypoOf(typed: string, word: string): boolean {
  if (Math.abs(typed.length - word.length) > 1) return false;
  const left = [...word.toLowerCase()];
  const extra = [...typed.toLowerCase()].filter(
    (letter) => !left.includes(letter) || !left.splice(left.indexOf(letter), 1),
  );
  return extra.length <= 1 && left.length <= 1;
}

/** Why a sentence is no step, with the nearest that is. */
export function whyUnreadable(sentence: string): string {
  const start = `can't read "${clip(sentence, 80)}" as a step`;
  if (sentence.length > MAX_LENGTH) return `${start}: a sentence may have 10,000 characters at most`;
  const mended = mendSentence(sentence);
  if (mended) return `${start}: unknown word "${mended.wrong}"; did you mean "${mended.right}"?`;
  const shapes = Object.values(forms).map(({ say }) =>
    say
      .replace(/\|\w+/g, '')
      .replace(/\{(\w+)\}/g, (_, field) =>
        ['text', 'target'].includes(slotKind(field)) ? `"${field}"` : field.toUpperCase(),
      ),
  );
  const verbOf = (text: string) => text.trim().split(/\s/, 1)[0] ?? '';
  const [verb] = closest(verbOf(sentence), shapes.map(verbOf), 1);
  const [shape] = closest(
    sentence,
    shapes.filter((other) => verbOf(other) === verb),
    1,
  );
  return `${start}; the nearest form is: ${shape}`;
}
