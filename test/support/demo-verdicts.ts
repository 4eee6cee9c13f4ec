import { expect } from 'vitest';

/** What the demo's three issues must look like, wherever the functions ran. */
export function expectDemoVerdicts(issues) {
  expect(issues.map(({ state, labels, notes }) => [state, labels, notes.length])).toEqual([
    ['closed', ['proof::held'], 1],
    ['opened', ['proof::failed'], 1],
    ['closed', ['proof::needs-person'], 1],
  ]);
  const [held, failed, forPerson] = issues.map(({ notes }) => notes[0]);
  expect(held.match(/!\[Frame \d\]\(\/uploads\//g)).toHaveLength(5);
  expect(held).toMatch(/\/rolls\/[0-9a-f]{64}\?plan=issue-1/);
  expect(failed).toContain('expected `an event at 18:00 in Asia/Kolkata`, found `23:30`');
  expect(failed).toContain('![The frame of step 7](/uploads/');
  expect(forPerson).toContain('arrives on a phone');
}
