import { locators, MAX_NESTING, roles, type Target } from './target.ts';
import { keyword, quote, type Token } from './tokens.ts';

const ordinalWords = [
  'first',
  'second',
  'third',
  'fourth',
  'fifth',
  'sixth',
  'seventh',
  'eighth',
  'ninth',
  'tenth',
];

function ordinal(n: number): string {
  const teen = n % 100 >= 11 && n % 100 <= 13;
  return `${n}${(teen ? undefined : ['th', 'st', 'nd', 'rd'][n % 10]) ?? 'th'}`;
}

/** `spellOut` writes a bare name as `control "Save"`, where bare quotes would be read as text. */
export function targetSentence(target: Target, spellOut = false): string {
  const locator = locators.find((key) => target[key] !== undefined);
  const name = locator ? target[locator] : target.name;
  return [
    target.nth && `the ${ordinal(target.nth)}`,
    locator?.replace('_', ' ') ?? target.role ?? (spellOut && 'control'),
    name !== undefined && quote(name),
    target.has_text !== undefined && `with text ${quote(target.has_text)}`,
    target.within && `within ${targetSentence(target.within)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Every way to read a target that starts at `start`, each with the index after it. */
export function* readTarget(tokens: Token[], start: number, depth = 1): Generator<[Target, number]> {
  let at = keyword(tokens[start]) === 'the' ? start + 1 : start;
  const word = keyword(tokens[at]) ?? '';
  const nth = ordinalWords.indexOf(word) + 1 || Number(/^(\d+)(st|nd|rd|th)$/.exec(word)?.[1]);
  if (nth) at += 1;

  for (let [target, next] of readHead(tokens, at)) {
    const hasText = tokens[next + 2];
    if (keyword(tokens[next]) === 'with' && keyword(tokens[next + 1]) === 'text' && hasText?.quoted) {
      target = { ...target, has_text: hasText.text };
      next += 3;
    }
    if (nth) target = { ...target, nth };
    yield [target, next];
    if (depth < MAX_NESTING && ['within', 'inside', 'in'].includes(keyword(tokens[next]) ?? '')) {
      for (const [within, end] of readTarget(tokens, next + 1, depth + 1)) yield [{ ...target, within }, end];
    }
  }
}

function* readHead(tokens: Token[], at: number): Generator<[Target, number]> {
  const [first, second, third] = tokens.slice(at, at + 3);
  const among = <Word>(words: readonly Word[], word: string | undefined) => words.find((one) => one === word);
  const roleOf = (token?: Token) => among(roles, keyword(token));
  const isControl = (token?: Token) => ['control', 'field'].includes(keyword(token) ?? '');

  if (first?.quoted) {
    const role = roleOf(second);
    yield [{ name: first.text }, at + 1];
    if (role) yield [{ role, name: first.text }, at + 2];
    if (isControl(second)) yield [{ name: first.text }, at + 2];
    return;
  }
  const role = roleOf(first);
  const locator = among(locators, keyword(first));
  if (role) yield second?.quoted ? [{ role, name: second.text }, at + 2] : [{ role }, at + 1];
  if (locator && second?.quoted) yield [{ [locator]: second.text }, at + 2];
  if (isControl(first) && second?.quoted) yield [{ name: second.text }, at + 2];
  if (keyword(first) === 'test' && keyword(second) === 'id' && third?.quoted)
    yield [{ test_id: third.text }, at + 3];
}
