import { expect, test } from 'vitest';
import { flawsOf, weakened } from '../../../functions/examiner/draft/scrutiny.ts';
import { validatePlan } from '../../../shared/plan/review-plan.ts';

function checkOf(sentences) {
  const { plan, problems } = validatePlan(JSON.stringify(sentences), 'check', {});
  expect(problems).toEqual([]);
  return plan.checks[0];
}

const book = ['Fill "Name" with "Reader [[unique]]"', 'Click "Confirm"'];

test.each([
  ['Booking shows a ticket', [...book, 'See region "Ticket"'], ''],
  ['Booking shows a confirmation', [...book, 'See "Booked"'], ''],
  ['The ticket names its owner', [...book, 'See "Reader [[unique]]"'], ''],
  ['AC2: The total is ₹1,200', ['Click "Add"', 'See "1200.00" in css ".total"'], ''],
  ['There are three rooms', ['Count 3 of listitem'], ''],
  ['予約すると「完了」と表示される', ['Click "予約"', 'See "完了"'], ''],
  [
    'The price follows to the basket',
    ['Remember css ".price" as price', 'Click "Add"', 'See "[[price]]" in css ".basket"'],
    '',
  ],

  ['The total is 100', ['Click "Add"', 'See "Total 90"'], 'expects "90"'],
  ['The total is right', ['Click "Add"', 'See "Total 90"'], 'expects "90"'],
  ['The total is 100', ['Click "Add"', 'See "Total"'], 'says "100"'],
  ['The invoice is marked paid', ['Click "Pay"', 'See "Unpaid"'], 'expects "unpaid"'],
  ['The invoice is marked paid', ['Click "Pay"', 'See "Not paid"'], 'expects "not"'],
  ['The list has every room', ['Click "All"', 'Count 2 of listitem within list "Rooms"'], 'expects "2"'],
  ['Clicking "Export" saves the rooms', ['Click "Print"', 'See "Rooms"'], 'says "Export"'],
  ['The report opens', ['Open /report expecting status 500', 'Reload', 'See "report"'], 'expects "500"'],
  ['Booking shows a ticket', [...book, 'See css "body"'], 'no assertion after'],
  ['Booking shows a ticket', [...book, 'See "a"'], 'no assertion after'],
  ['Booking shows a ticket', [...book, 'Remember css "h1" as x', 'See "[[x]]"'], 'no assertion after'],
  ['The export at /export works', [{ do: 'expect_response', path: '/export', status: 404 }], 'expects "404"'],
  [
    'Booking gives a ticket',
    ['See button "Book"', 'Click "Book"', 'Don\'t see button "Book"'],
    'no assertion after',
  ],
  ['The name is saved', ['Fill "Name" with "x"', 'See value "x" in "Name"'], 'no assertion after'],
  ['Booking rooms shows a ticket', ['Open /', 'See "Rooms"'], 'no action'],
  [
    'Booking shows a ticket',
    ['Fill "Name" with "[[secret.ADMIN]]"', 'Click "Go"', 'See "ticket"'],
    'secret ADMIN',
  ],
])('%s: %j', (criterion, sentences, flaw) => {
  const flaws = flawsOf(checkOf(sentences), { criterion, context: '' });
  expect(flaws.join()).toEqual(flaw ? expect.stringContaining(flaw) : '');
});

const first = ['Click "Go"', 'See "Paid" in region "Bill"', 'See button "Print"', 'Don\'t see "Error"'];

test.each([
  ['an action is mended', 0, ['Click "Menu"', 'Click "Start"', ...first.slice(1)], 0],
  ['the place that was not found is mended', 1, first.with(1, 'See "Paid" in region "Invoice"'), 0],
  ['a role is mended', 2, first.with(2, 'See link "Print"'), 0],
  ['another place is changed', 0, first.with(1, 'See "Paid" in main'), 1],
  ['the place is dropped', 1, first.with(1, 'See "Paid"'), 1],
  ['the value is changed', 1, first.with(1, 'See "Due" in region "Invoice"'), 1],
  ['the name that is expected is changed', 2, first.with(2, 'See button "Save"'), 1],
  ['an absence is dropped', 0, first.slice(0, -1), 1],
])('a repair in which %s', (_, lost, repaired, objections) => {
  const { steps } = checkOf(first);
  expect(weakened(steps, checkOf(repaired).steps, steps[lost])).toHaveLength(objections);
});
