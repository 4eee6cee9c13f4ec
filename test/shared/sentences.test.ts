import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSentence } from '../../shared/plan/read-sentence.ts';
import { stepSchema, verbs } from '../../shared/plan/step.ts';
import { locators, roles } from '../../shared/plan/target.ts';
import { sentenceOf } from '../../shared/plan/write-sentence.ts';

const awkward = fc.constantFrom(
  '"',
  '`',
  "'",
  '“',
  '”',
  '\\',
  '\n',
  '.',
  ' in ',
  ' with ',
  ' as ',
  '[[unique]]',
  '(',
  ')',
  'बुक',
  '😀',
);
const text = fc
  .array(fc.oneof(awkward, fc.string({ maxLength: 6 })), { maxLength: 4 })
  .map((pieces) => `x${pieces.join('')}`);
const word = fc.constantFrom('time', 'file', 'in', 'as', 'my-value_2');
const some = (required, optional = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required) });
const targetTo = (depth) => {
  const more = {
    has_text: text,
    nth: fc.integer({ min: 1, max: 120 }),
    ...(depth > 0 && { within: targetTo(depth - 1) }),
  };
  return fc.oneof(
    some({ role: fc.constantFrom(...roles) }, { name: text, ...more }),
    ...['name', ...locators].map((key) => some({ [key]: text }, more)),
  );
};
const target = targetTo(2);
const path = text.map((rest) => `/${rest}`);
const status = fc.integer({ min: 100, max: 599 });

const fields = {
  goto: [{ path }, { status }],
  click: [{ target }, { dialog: fc.constantFrom('accept', 'dismiss') }],
  hover: [{ target }],
  fill: [{ target, value: fc.oneof(text, fc.constant('')) }],
  select: [{ target, option: text }],
  tick: [{ target }],
  untick: [{ target }],
  press: [{ key: fc.constantFrom('Enter', 'Control+K', '.', ',', '"', ' ', '+') }, { target }],
  upload: [{ target, name: text, text }],
  reload: [{}],
  back: [{}],
  sign_in: [{ account: fc.oneof(word, text) }],
  remember: [{ target, as: word }],
  download: [{ target, as: word }],
  expect_text: [{ text }, { target, reload: fc.constant(true) }],
  expect_no_text: [{ text }, { target }],
  expect_visible: [{ target }],
  expect_hidden: [{ target }],
  expect_value: [{ target, value: text }],
  expect_count: [{ target, count: fc.nat(999) }],
  expect_state: [{ target, state: fc.constantFrom('checked', 'unchecked', 'enabled', 'disabled') }],
  expect_url: [{ contains: text }],
  expect_response: [
    { path },
    {
      status,
      headers: fc.dictionary(word, text),
      json: fc.oneof(fc.dictionary(word, text), fc.array(fc.nat()), fc.constant(null)),
    },
  ],
  file_contains: [{ file: word, text }],
  calendar_event: [
    { file: word, starts: text, time_zone: fc.constantFrom('UTC', 'America/Port-au-Prince', 'Etc/GMT+5') },
    { ends: text, summary: text },
  ],
};

test.each(verbs)('the sentence of any %s step reads back as that step', async (verb) => {
  const [required, optional] = fields[verb];
  const steps = some(
    { do: fc.constant(verb), ...required },
    { ...optional, note: text, timeout_ms: fc.integer({ min: 1, max: 9999 }) },
  );
  await fc.assert(
    fc.property(steps, (written) => {
      const step = stepSchema.parse(written);
      expect(readSentence(sentenceOf(step))?.fields, sentenceOf(step)).toEqual(step);
    }),
    { seed: 2, numRuns: 200 },
  );
});

test.each([
  ['Open /rooms', { do: 'goto', path: '/rooms' }],
  ['Click button "Book"', { do: 'click', target: { role: 'button', name: 'Book' } }],
  ['Fill "Name" with "Ada"', { do: 'fill', target: { name: 'Name' }, value: 'Ada' }],
  ['Select "Room 2" in "Room"', { do: 'select', option: 'Room 2', target: { name: 'Room' } }],
  ['Tick "I agree"', { do: 'tick', target: { name: 'I agree' } }],
  ['Press Enter', { do: 'press', key: 'Enter' }],
  ['Reload', { do: 'reload' }],
  ['Sign in as member', { do: 'sign_in', account: 'member' }],
  ['Remember css ".time" as time', { do: 'remember', target: { css: '.time' }, as: 'time' }],
  [
    'Download link "Receipt" as receipt',
    { do: 'download', target: { role: 'link', name: 'Receipt' }, as: 'receipt' },
  ],
  ['See "Booked"', { do: 'expect_text', text: 'Booked' }],
  ['Don\'t see "Error"', { do: 'expect_no_text', text: 'Error' }],
  ['See button "Cancel"', { do: 'expect_visible', target: { role: 'button', name: 'Cancel' } }],
])('%s, in any case, with curly quotes and a full stop', (sentence, step) => {
  expect(sentenceOf(step)).toBe(sentence);
  const typed = `${sentence
    .replace(/^\S+/, (verb) => verb.toUpperCase())
    .replace(/"(.*?)"/g, '“$1”')
    .replace("'", '’')}.`;
  expect(readSentence(typed).fields).toEqual(step);
});
