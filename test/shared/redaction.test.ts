import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { REDACTED, redactor } from '../../shared/secret/redact.ts';
import { soupOf } from '../support/soup.ts';

const secrets = soupOf([...'aZ09 \t\n\\"\'/&<>%+=.*$()[]|?^é😀', '  ', '\\\\', '%20', '&amp;']).map(
  (middle) => `k7Q${middle.toWellFormed()}x9W`,
);
const inHtml = (spell) => (secret) => secret.replace(/[^a-z\d]/giu, (one) => spell(one.codePointAt(0)));

const spellings = {
  itself: String,
  'a URL': encodeURIComponent,
  'a URL in a URL': (secret) => encodeURIComponent(encodeURIComponent(secret)),
  'a form': (secret) => String(new URLSearchParams([['', secret]])).slice(1),
  JSON: (secret) => JSON.stringify(secret).slice(1, -1),
  'decimal HTML': inHtml((point) => `&#${point};`),
  'hex HTML': inHtml((point) => `&#x${point.toString(16)};`),
  'a page, which folds white space': (secret) => secret.replace(/\s+/g, ' '),
  hex: (secret) => Buffer.from(secret).toString('hex'),
  base64: (secret) => Buffer.from(secret).toString('base64'),
};

test.each(Object.entries(spellings))(
  'any secret is removed from %s, and nothing else is',
  async (_, spell) => {
    await fc.assert(
      fc.property(secrets, secrets, (secret, other) => {
        expect(redactor([other, secret])(`« ${spell(secret)} »`)).toBe(`« ${REDACTED} »`);
      }),
      { seed: 7, numRuns: 60, examples: [['k7Q\b\fx9W', 'other']] },
    );
  },
);

test('of a secret inside longer base64, at most an edge is left', async () => {
  const encodings = fc.constantFrom('base64', 'base64url');
  await fc.assert(
    fc.property(secrets, fc.nat(2), encodings, (secret, offset, encoding) => {
      const encoded = Buffer.from(`${'u'.repeat(offset)}${secret}!`).toString(encoding);
      expect(redactor([secret])(encoded)).toMatch(/^.{0,3}•••.{0,5}$/);
    }),
    { seed: 7, numRuns: 100 },
  );
});

test('a secret may be a whole key file', () => {
  const key = Array.from({ length: 200 }, (_, at) =>
    createHash('sha384').update(`${at}`).digest('base64'),
  ).join('\n');
  for (const spell of [String, spellings.JSON])
    expect(redactor([key])(`« ${spell(key)} »`)).toMatch(/^« (•••|\n|\\n)+ »$/);
});
