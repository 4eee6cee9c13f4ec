import type { Asking, Reply } from './model.ts';

/** Model-written replies to what the demo asks, each with words that the question holds. */
const recordings: [words: RegExp, ...replies: Reply[]][] = [
  [/^\{"criterion":"The librarian/, { cannot: 'A text message arrives on a phone, and not on the site.' }],
  [
    /^\{"criterion":"The header/,
    {
      steps: [
        { do: 'goto', path: '/' },
        { do: 'expect_text', text: 'open until 22:00', target: { role: 'banner' } },
      ],
    },
  ],
  [
    /^\{"failure":\[\{"criterion":"The calendar/,
    {
      edits: [{ path: 'app/calendar.json', find: '"UTC"', replace: '"Asia/Kolkata"' }],
      why: 'Booked times are on the library’s clock, and were read as UTC, which is five and a half hours behind.',
    },
  ],
  [
    /^\{"failure":\[\{"criterion":"The header/,
    { read: ['.gitlab-ci.yml'] },
    {
      edits: [{ path: '.gitlab-ci.yml', find: 'CLOSING_TIME: "21:00"', replace: 'CLOSING_TIME: "22:00"' }],
      why: 'The pipeline overrides the setting.',
    },
    { cannot: 'CLOSING_TIME in the pipeline overrides app/hours.json, and has to change there.' },
  ],
];

export function recordedReply({ matter, turn }: Asking): Reply {
  const [, ...replies] = recordings.find(([words]) => words.test(matter)) ?? [];
  return replies[turn] ?? { cannot: 'No reply to this has been recorded.' };
}
