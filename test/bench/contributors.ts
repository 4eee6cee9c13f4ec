import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryIn } from '../support/git.ts';
import { commandHeader, commandRow, scratch } from './measure.ts';
import { generatedProject } from './projects.ts';

const readme = '## Setup\n\nYou need Node 22.\n\n```sh\nnpm test\n```\n\n';

function logOf(megabytes) {
  const file = join(scratch(), 'job.log');
  for (let part = 0; part < megabytes; part++) {
    const lines = Array.from(
      { length: 22_500 },
      (_, at) => `ok ${part}${at} - books room ${at % 97} for the whole evening\n`,
    );
    appendFileSync(file, lines.join(''));
  }
  appendFileSync(file, "Error: Cannot find module 'left-out'\n");
  return file;
}

async function codeRows(language, count) {
  const { files, edit } = generatedProject(language, count);
  const {
    folder: cwd,
    git,
    commit,
  } = repositoryIn(scratch(), { ...files, 'README.md': readme.repeat(count / 50) });
  const [label, rounds, last] = [
    `${count.toLocaleString('en')} ${language} files`,
    count > 1000 ? 3 : 5,
    count * 0.7,
  ];
  const measure = (more, line, shows) => commandRow(label + more, line, { cwd, rounds, shows });
  commit(edit(last, '20'));
  await measure(', a narrow change', 'compass impact --base main', 'Impact:');
  commit(edit(0, '20'));
  await measure(', all reached', 'compass impact --base main', 'high risk');
  await measure('', `compass explore --about work${last}_0`, 'A tour');
  await measure('', 'compass discover', 'Roadmap');
  if (language === 'Python') return;
  await measure('', 'coldstart plan', 'npm test');
  git('switch', '-q', 'main');
  commit({ ...edit(0, '30'), ...edit(last, '30') });
  await measure('', 'compass resolve --base fix', '2 files conflict');
}

/** Cold includes the install of Node, by whichever kind of room this machine has. */
async function coldStartRow(count) {
  const { folder: cwd } = repositoryIn(scratch(), {
    ...generatedProject('TypeScript', count).files,
    'README.md': readme,
    'package.json': '{ "scripts": { "test": "node --test one.js" } }',
    'one.js': "require('node:test')('starts', () => require('node:assert').ok(process.versions.node));",
  });
  await commandRow(`${count.toLocaleString('en')} files`, 'coldstart run', { cwd, rounds: 3 });
}

/** Compass and Cold Start. */
export default async function contributorsBench() {
  commandHeader();
  for (const count of [100, 10_000])
    for (const language of ['TypeScript', 'Python']) await codeRows(language, count);
  for (const count of [100, 10_000]) await coldStartRow(count);
  for (const megabytes of [1, 100]) {
    const [log, settings] = [logOf(megabytes), { cwd: scratch(), shows: 'left-out', rounds: 3 }];
    for (const command of ['compass triage', 'coldstart diagnose'])
      await commandRow(`a log of ${megabytes} MB`, `${command} ${log}`, settings);
  }
}
