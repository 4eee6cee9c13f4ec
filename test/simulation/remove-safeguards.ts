import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { safeguards } from './safeguards.ts';

// npm run simulate:safeguards -- [MOST_HISTORIES] [WORDS_OF_A_NAME...]
const [most = '2000', ...wanted] = process.argv.slice(2);

function firstFailure(cwd, ...words) {
  const options = { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { stdout, stderr } = spawnSync(process.execPath, ['test/simulation/simulate.ts', ...words], options);
  if (!stdout.includes('broke a promise')) throw new Error(`The simulation did not end: ${stderr}`);
  return /^Seed .*/m.exec(stdout)?.[0].slice(0, 140);
}

/** Simulates a temporary copy of the source, with the edits made, up to the first broken promise. */
function simulateWith({ edits, theme }) {
  const copy = mkdtempSync(join(tmpdir(), 'proof-safeguard-'));
  try {
    for (const part of ['functions', 'shared', 'infra', 'test/simulation', 'package.json'])
      cpSync(part, join(copy, part), { recursive: true });
    symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
    for (const [file, text, replacement] of edits) {
      const source = readFileSync(join(copy, file), 'utf8');
      writeFileSync(
        join(copy, file),
        source.replace(text, () => replacement),
      );
    }
    return firstFailure(copy, most, ...(theme ? ['--theme', theme] : []));
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

for (const [name, safeguard] of Object.entries(safeguards)) {
  if (wanted.length > 0 && !wanted.some((words) => name.includes(words))) continue;
  const caught = simulateWith(safeguard);
  const anyway = caught && firstFailure('.', '1', /\d+/.exec(caught)[0]);
  if (anyway) throw new Error(`With every safeguard in place: ${anyway}`);
  console.log(`${name}: ${caught ?? `NOT CAUGHT in ${most} histories`}`);
  if (!caught) process.exitCode = 1;
}
