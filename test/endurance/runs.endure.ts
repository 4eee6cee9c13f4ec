import { expect, onTestFinished, test } from 'vitest';
import { proof } from '../support/command.ts';
import { folderWith } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { report, sized, verified } from './rig.ts';

const [AT_ONCE, ROUNDS] = sized([3, 1], [8, 10]);

test(`${AT_ONCE} runs at once in a new home make one chain`, async () => {
  const waiting = [];
  // Reading the commit is the last thing before the seal, and all the runs get their answer together.
  const site = await startSite({
    '/': 'Welcome',
    '/version'(_, response) {
      if (waiting.push(response) === AT_ONCE) for (const one of waiting.splice(0)) one.end('abcdef0');
    },
  });
  onTestFinished(site.close);

  for (let round = 0; round < ROUNDS; round++) {
    const folder = folderWith({ 'plan.json': [{ do: 'expect_text', text: 'Welcome' }] });
    const run = () =>
      proof(folder, `run plan.json --url ${site.url} --commit abcdef0 --timeout 30000 --json`);
    const runs = await Promise.all(Array.from({ length: AT_ONCE }, run));
    expect(runs.filter(({ status }) => status !== 0)).toEqual([]);
    const rolls = runs.map(({ json }) => json);
    expect(new Set(rolls.map(({ previous }) => previous)).size).toBe(AT_ONCE);
    expect(await verified(`${folder}/.proof`)).toEqual({ ok: true, rolls: AT_ONCE, problems: [] });
  }
  report('Runs', { atOnce: AT_ONCE, rounds: ROUNDS });
});
