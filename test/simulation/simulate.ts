import { parseArgs } from 'node:util';
import { settingsOf, themes } from './settings.ts';
import { trial } from './trial.ts';

// npm run simulate -- [COUNT] [FIRST_SEED] [--theme NAME] [--every-write] [--story] [--keep-going]
const { positionals, values: options } = parseArgs({
  allowPositionals: true,
  options: {
    'every-write': { type: 'boolean' },
    theme: { type: 'string' },
    story: { type: 'boolean' },
    'keep-going': { type: 'boolean' },
  },
});
const [count = 300, first = 1] = positionals.map(Number);
if (![count, first].every(Number.isSafeInteger))
  throw new Error('The count and the first seed are whole numbers');
if (options.theme && !(options.theme in themes)) throw new Error(`The themes are ${Object.keys(themes)}`);
const everyWrite = options['every-write'];

const totals = { histories: 0 };
let failures = 0;
for (let seed = first; totals.histories < count && (failures === 0 || options['keep-going']); seed++) {
  const { theme, singleFile } = settingsOf(seed);
  if ((everyWrite && !singleFile) || theme !== (options.theme ?? theme)) continue;
  totals.histories += 1;
  for await (const { broken, figures, story } of trial(seed, { everyWrite })) {
    for (const [name, figure] of Object.entries(figures)) totals[name] = (totals[name] ?? 0) + figure;
    if (options.story || (broken.length > 0 && !options['keep-going'])) console.log(`${story()}\n`);
    if (broken.length === 0) continue;
    for (const { promise, how } of broken) console.log(`Seed ${seed} breaks promise ${promise}: ${how}`);
    console.log(`Run it again: npm run simulate -- 1 ${seed}${everyWrite ? ' --every-write' : ''}`);
    failures += 1;
    break;
  }
}

const { user, system } = process.cpuUsage();
for (const [name, total] of Object.entries(totals)) console.log(`${String(total).padStart(9)} ${name}`);
console.log(`${failures} broke a promise. It took ${Math.round((user + system) / 1e6)} s of processor time.`);
process.exitCode = failures > 0 ? 1 : 0;
