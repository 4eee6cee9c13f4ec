import * as z from 'zod';
import type { Finding, Path } from './problem.ts';
import { unknown } from './words.ts';

/** An object that refuses unknown keys, and names the nearest right one. */
export function strict<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => unknown('field', key, Object.keys(shape))).join('\n')
        : undefined,
  });
}

/** One of some words; a wrong one is answered with the nearest. */
export function oneOf<const Word extends string>(kind: string, words: readonly [Word, ...Word[]]) {
  return z.enum(words, {
    error: ({ input }) => (input == null ? undefined : unknown(kind, String(input), words)),
  });
}

export const text = z.string().refine((value) => value.trim() !== '', 'must not be empty');

/** Intl takes these, but lists them under older names or not at all. */
const unlistedZones = [
  'UTC',
  'Asia/Kolkata',
  'Asia/Kathmandu',
  'Asia/Ho_Chi_Minh',
  'Asia/Yangon',
  'Europe/Kyiv',
];

export const timeZone = z.string().refine(isTimeZone, {
  error: ({ input }) =>
    unknown('time zone', String(input), [...unlistedZones, ...Intl.supportedValuesOf('timeZone')]),
});

/** Asks about dates only when it must: the first question loads the zone tables, which takes 20 ms. */
function isTimeZone(name: string): boolean {
  if (name === 'UTC') return true;
  try {
    new Intl.DateTimeFormat('en', { timeZone: name });
    return /^[a-z]/i.test(name);
  } catch {
    return false;
  }
}

const kinds: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of fields',
  record: 'a set of fields',
};

function plainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing';
  if (issue.input === null) return 'has no value (in YAML, text that starts with # needs quotes)';
  if (issue.code === 'invalid_type') {
    const isQuoted = typeof issue.input === 'string' && /^(\d+|true|false)$/.test(issue.input);
    const hint = isQuoted && /^(number|int|boolean)$/.test(issue.expected) ? ', with no quotes' : '';
    return `must be ${kinds[issue.expected] ?? issue.expected}${hint}`;
  }
  if (issue.code === 'too_small' && issue.origin === 'number') return `must be at least ${issue.minimum}`;
  if (issue.code === 'too_big' && issue.origin === 'number') return `must be at most ${issue.maximum}`;
  return undefined;
}

/** Parses what a user wrote. What is wrong with it is added to `findings`, one entry a cause. */
export function inspect<T>(
  schema: z.ZodType<T>,
  data: unknown,
  at: Path,
  findings: Finding[],
): T | undefined {
  const result = schema.safeParse(data, { error: plainWords, jitless: true });
  for (const issue of result.error?.issues ?? []) {
    const path = [...at, ...issue.path];
    if (issue.code === 'unrecognized_keys') {
      const messages = issue.message.split('\n');
      for (const [i, key] of issue.keys.entries())
        findings.push({ path: [...path, key], message: messages[i] ?? '' });
    } else {
      findings.push({ path, message: issue.message });
    }
  }
  return result.data;
}
