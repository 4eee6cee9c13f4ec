import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { safeguards } from './safeguards.ts';

// In a process of its own, since it takes over the clock and the network.
const simulate = (...words) =>
  execFileSync(process.execPath, ['test/simulation/simulate.ts', ...words], { encoding: 'utf8' });

test('a few histories keep every promise, through crashes, errors and doubled events', () => {
  const report = simulate('12', '1');
  for (const figure of [
    'crashes',
    'errors answered',
    'deliveries doubled',
    'rollbacks',
    'notes that say held',
  ])
    expect(report).toMatch(new RegExp(`^ +[1-9]\\d* ${figure}$`, 'm'));
  expect(report).toContain('\n0 broke a promise');
});

test('a seed gives the same history alone as after another', () => {
  const stories = (...words) => simulate(...words, '--story').split('\n\n');
  expect(stories('1', '3')[0]).toBe(stories('2', '2')[1]);
});

test('a history in which Compass reads archives is the same each time', () => {
  const story = () => simulate('3', '--theme', 'contributors', '--story').replace(/It took .*/, '');
  expect(story()).toBe(story());
});

test('each safeguard’s edit still fits the source, at one place', () => {
  const edits = Object.values(safeguards).flatMap(({ edits }) => edits);
  expect(edits.filter(([file, text]) => readFileSync(file, 'utf8').split(text).length !== 2)).toEqual([]);
});
