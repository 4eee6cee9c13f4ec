import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { header, median, PROOF, row, scratch, timed } from './measure.ts';

const sections = {
  'README.md': '## Setup\n\nYou need Node 22.\n\n```sh\nnpm ci\nnpm test\n```\n\n',
  'README.rst': 'Setup\n-----\n\nYou need Node 22::\n\n    npm ci\n    npm test\n\n',
};
const failure = "Error: Cannot find module 'left-out'\n";

function projectWith(readme) {
  const folder = scratch();
  for (let number = 0; number < 10_000; number++) {
    const part = join(folder, `src/part-${number % 100}`);
    mkdirSync(part, { recursive: true });
    writeFileSync(join(part, `file-${number}.js`), `export default ${number};\n`);
  }
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ scripts: { test: 'node --test' } }));
  writeFileSync(join(folder, readme), sections[readme].repeat(200));
  return folder;
}

function logOf(megabytes) {
  const lines = [];
  for (let size = 0; size < megabytes * 2 ** 20; size += lines.at(-1).length)
    lines.push(`ok ${lines.length} - books room ${lines.length % 97} for the evening\n`);
  const file = join(scratch(), 'job.log');
  writeFileSync(file, lines.join('') + failure);
  return file;
}

async function measure(label, rounds, words, isRight) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const { seconds, stdout } = await timed([PROOF, 'coldstart', ...words, '--json']);
    if (!isRight(JSON.parse(stdout))) throw new Error(`${label} gave ${stdout.slice(0, 500)}`);
    times.push(seconds);
  }
  row(label, `${Math.round(median(times) * 1000)} ms`);
}

/** Cold Start's commands that run nothing, as whole processes. */
export default async function readmesBench({ rounds }) {
  header('What', 'Median');
  for (const readme of Object.keys(sections))
    await measure(
      `\`proof coldstart plan\` on 10,000 files, with a ${readme}`,
      11,
      ['plan', projectWith(readme)],
      ({ steps }) => steps[0].run === 'npm ci',
    );
  for (const megabytes of [1, 48])
    await measure(
      `\`proof coldstart diagnose\` on a log of ${megabytes} MB`,
      rounds,
      ['diagnose', logOf(megabytes)],
      ({ kind }) => kind === 'missing_package',
    );
}
