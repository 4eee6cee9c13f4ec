import { describe, expect, test } from 'vitest';
import { judgeCalendar } from '../../../functions/runner/files/calendar.ts';
import { calendar, event, pdf } from '../../support/documents.ts';
import { after, attachment, plain, redirect, send } from '../../support/site.ts';
import { walking } from '../../support/walking.ts';

const { table } = walking();

describe('downloads', () => {
  const receipt = (file, more = '') => ({
    '/': `<h1>Order</h1><a href=/file ${more}>Receipt</a>`,
    '/file': file,
  });
  const paid = ['Download "Receipt" as receipt', 'See "Paid" in file receipt'];
  const andBack = [...paid, 'See "Order"'];
  const script = (code) =>
    `<h1>Order</h1><button>Receipt</button><script>document.querySelector('button').onclick = () => { ${code} }</script>`;
  const booking = receipt(attachment('a.ics', calendar(event('DTSTART:20270105T123000Z'))));
  const starting = (time) => [
    'Download "Receipt" as ics',
    `See an event in file ics starting "${time}" in Asia/Kolkata`,
  ];

  // biome-ignore format: a row a line
  table([
    ['an attachment', receipt(attachment('r.txt', 'Paid in full')), andBack, 'held'],
    ['an attachment that says otherwise', receipt(attachment('r.txt', 'Unpaid')), paid, 'failed at 2: found "Unpaid"'],
    ['a PDF link that opens a new tab', receipt(send('application/pdf', pdf('Paid in full')), 'target=_blank'), andBack, 'held'],
    ['a PDF that says otherwise', receipt(send('application/pdf', pdf('Unpaid')), 'target=_blank'), paid, 'failed at 2: found "Unpaid"'],
    ['a PDF in a new tab with no opener', receipt(after(300, send('application/pdf', pdf('Paid'))), 'target=_blank rel=noreferrer'), andBack, 'held'],
    ['a PDF opened by a script', { '/': script("window.open('/file')"), '/file': send('application/pdf', pdf('Paid')) }, andBack, 'held'],
    ['a PDF link that is merely clicked', receipt(send('application/pdf', pdf('Paid')), 'target=_blank'), ['Click "Receipt"', 'See "Order"'], 'held'],
    ['an attachment that is merely clicked', receipt(attachment('r.txt', 'Paid')), ['Click "Receipt"', 'See "Order"', 'Don\'t see "Error"'], 'held'],
    ['a damaged PDF', receipt(attachment('r.pdf', '%PDF-1.4 Paid')), paid, 'failed at 2: damaged'],
    ['a blob, made late', script("setTimeout(() => Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob(['Paid'])), download: 'r.txt' }).click(), 300)"), andBack, 'held'],
    ['a blob PDF in a new tab', script(`window.open(URL.createObjectURL(new Blob([${JSON.stringify(pdf('Paid'))}], { type: 'application/pdf' })))`), andBack, 'held'],
    ['a data link', '<a download=r.txt href="data:,Paid">Receipt</a>', paid, 'held'],
    ['a posted form', { '/': '<form method=post action=/file><button>Receipt</button></form>', '/file': attachment('r.csv', '\ufeffstate,sum\r\nPaid,5') }, paid, 'held'],
    ['after a redirect', { ...receipt(redirect('/real')), '/real': attachment('r.txt', 'Paid') }, paid, 'held'],
    ['from inside a frame', { '/': '<iframe src=/f></iframe>', '/f': '<a href=/file>Receipt</a>', '/file': attachment('r.txt', 'Paid') }, paid, 'held'],
    ['text that the browser shows in place', receipt(plain('Paid')), paid, 'held'],
    ['a page, not a file', receipt('Paid'), paid, 'failed at 1: found the page'],
    ['a 404', receipt(plain('Paid', 404)), paid, 'failed at 1: status 404'],
    ['a 404 behind a download attribute', receipt(plain('Paid', 404), 'download'), paid, 'failed at 1'],
    ['a button that does nothing', script(''), paid, 'failed at 1: downloads nothing'],
    ['a file over 50 MB', receipt(attachment('big.bin', Buffer.alloc(51 * 1024 * 1024))), paid, 'needs_person at 1: over the limit of 50 MB', { timeout_ms: 15_000 }],
    ['a calendar at the right time', booking, starting('6:00\u202fPM'), 'held'],
    ['a calendar whose rule never comes true', receipt(attachment('a.ics', calendar(event('DTSTART:20270105T123000Z', 'RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=31')))), starting('12:30'), 'needs_person at 2: could not be read', { timeout_ms: 5000 }],
    ['a calendar at the wrong time', booking, starting('12:30'), 'failed at 2: found 18:00'],
  ]);
});

describe('calendar times', () => {
  const judge = (lines, starts, more = {}, locale = 'en-US') =>
    judgeCalendar(calendar(...[lines].flat()), { starts, time_zone: 'Asia/Kolkata', ...more }, locale);
  const evening = event('DTSTART:20270105T123000Z', 'DTEND:20270105T133000Z');

  test.each([
    '18:00',
    '6:00 PM',
    '6 pm',
    '6:00 p.m.',
    '18.00',
    '18:00:00',
    '2027-01-05',
    '2027-01-05 18:00',
    '2027-01-05T18:00',
    'Tue 5 Jan',
    '5 January 2027, 18:00',
    'Tuesday, January 5, 2027 at 6:00 PM',
    'Jan 5th · 6pm',
    '1/5/2027',
    '18:00–19:00',
    '6:00 PM IST',
    '12:30 UTC',
  ])('an event at 18:00 on 5 January starts at %s', (starts) => expect(judge(evening, starts).ok).toBe(true));

  test.each([
    '6:00',
    '6:00 AM',
    '18:30',
    '12:30',
    '2027-01-06',
    '2026-01-05 18:00',
    'Wed 6 Jan, 18:00',
    '15 Jan',
    '5 Feb',
    '19:00–20:00',
    'Monday 18:00',
  ])('but not at %s', (starts) => expect(judge(evening, starts).ok).toBe(false));

  test('the locale says which number is the day', () => {
    expect(judge(evening, '05/01/2027', {}, 'en-GB').ok).toBe(true);
    expect(judge(evening, '5. Januar 2027, 18:00 Uhr', {}, 'de-DE').ok).toBe(true);
    expect(judge(evening, '05/01/2027', {}, 'en-US').ok).toBe(false);
  });

  const ownZone = [
    'BEGIN:VTIMEZONE',
    'TZID:Ours',
    'BEGIN:STANDARD',
    'DTSTART:19700101T000000',
    'TZOFFSETFROM:+0100',
    'TZOFFSETTO:+0100',
    'END:STANDARD',
    'END:VTIMEZONE',
  ];
  test.each([
    ['no zone', event('DTSTART:20270105T180000')],
    ['a standard zone with no definition', event('DTSTART;TZID=America/New_York:20270705T083000')],
    ['a Windows zone', event('DTSTART;TZID="W. Europe Standard Time":20270105T133000')],
    ["the file's own zone", [...ownZone, event('DTSTART;TZID=Ours:20270105T133000')]],
    [
      'a zone as Windows shows it',
      event('DTSTART;TZID="(UTC-05:00) Eastern Time (US & Canada)":20270705T083000'),
    ],
    [
      'the same by its cities, and not quoted',
      event('DTSTART;TZID=(UTC+01:00) Amsterdam, Berlin, Bern:20270705T143000'),
    ],
    ['a bare offset', event('DTSTART;TZID=UTC+01:20270705T133000')],
    ['an empty zone', event('DTSTART;TZID=:20270105T180000')],
    [
      'broken lines beside good ones',
      [event('DTSTART:soon'), event('DTSTART:20270105T123000Z', 'RRULE:FREQ=OFTEN', 'ATTENDEE;=', 'stray')],
    ],
    ['a folded line', event('DTSTART:2027010\r\n 5T123000Z')],
    ['a second event', [event('DTSTART:20270101T000000Z'), evening]],
  ])('%s', (_, lines) => {
    expect(judge(lines, '18:00').ok).toBe(true);
    expect(judge(lines, '17:00').ok).toBe(false);
  });

  test('ends and summary must fit the same event', () => {
    expect(judge(evening, '18:00', { ends: '7 PM', summary: 'study room' }).ok).toBe(true);
    expect(judge(event('DTSTART:20270105T123000Z', 'DURATION:PT90M'), '18:00', { ends: '19:30' }).ok).toBe(
      true,
    );
    expect(judge(evening, '18:00', { ends: '20:00' })).toMatchObject({ ok: false, found: '18:00 to 19:00' });
    expect(judge(evening, '18:00', { summary: 'Lunch' }).ok).toBe(false);
  });

  test('an all-day event has a date and no time', () => {
    const day = event('DTSTART;VALUE=DATE:20270105');
    expect([judge(day, '5 Jan 2027').ok, judge(day, '00:00').ok]).toEqual([true, false]);
  });

  test('a repeating event starts on its later dates, except those taken out', () => {
    const weekly = event('DTSTART:20270105T123000Z', 'RRULE:FREQ=WEEKLY', 'EXDATE:20270119T123000Z');
    expect(['12', '13', '19'].map((day) => judge(weekly, `2027-01-${day} 18:00`).ok)).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("a zone's own start, or a page, is no event", () => {
    expect(judge(ownZone, '00:00')).toMatchObject({ ok: false, found: 'no event' });
    expect(
      judgeCalendar('<html>Sign in</html>', { starts: '18:00', time_zone: 'UTC' }, 'en').found,
    ).toContain('no calendar');
  });

  test('what is no time, or no known zone, needs a person', () => {
    expect(() => judge(evening, 'soonish')).toThrow("can't be read as a time");
    const lost = event('DTSTART;TZID=Nowhere:20270105T180000');
    expect(() => judge(lost, '18:00')).toThrow('Nowhere');
    expect(judge([lost, evening], '18:00').ok).toBe(true);
  });
});
