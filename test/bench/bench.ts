import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    checks: { type: 'string', default: '20,200' },
    rounds: { type: 'string', default: '3' },
    workers: { type: 'string' },
    site: { type: 'string' },
    gitea: { type: 'string' },
    cruiser: { type: 'string' },
    repository: { type: 'string', multiple: true },
  },
});
const settings = { ...values, counts: values.checks.split(',').map(Number), rounds: Number(values.rounds) };

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`);
for (const part of positionals.length > 0
  ? positionals
  : ['commands', 'contributors', 'functions', 'cold-start', 'board', 'pixels', 'memory', 'replay'])
  await (await import(`./${part}.ts`)).default(settings);
