// Scores triage's first cause against labelled logs: node test/eval/logs.ts FOLDER [--each]
import { createReadStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { causesIn } from '../../shared/ci-log/causes.ts';
import { readLog } from '../../shared/ci-log/log.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { each: { type: 'boolean' } } });
const [folder] = positionals;
if (!folder) throw new Error('Name a folder with labels.json: { "LOG": { "occurrences": [[first, last]] } }');

function lineF1({ firstLine, lastLine }, [first, last]) {
  const shared = Math.max(Math.min(last, lastLine) - Math.max(first, firstLine) + 1, 0);
  return (2 * shared) / (last - first + 1 + (lastLine - firstLine + 1));
}

const labels = JSON.parse(readFileSync(join(folder, 'labels.json'), 'utf8'));
const scores: number[] = [];
for (const name of Object.keys(labels)) {
  const { occurrences } = labels[name];
  const [cause] = causesIn(await readLog(createReadStream(join(folder, name))));
  // A passage may be printed more than once, and any of its occurrences will do.
  const score = cause ? Math.max(...occurrences.map((range) => lineF1(cause, range))) : 0;
  scores.push(score);
  if (values.each)
    console.log(
      `${score.toFixed(2)} ${name} ${occurrences[0].join('-')}: ${cause?.firstLine}-${cause?.lastLine} ${cause?.kind} ${cause?.summary}`,
    );
}

const hits = scores.filter((score) => score > 0).length;
console.log(`Overlap: ${hits} of ${scores.length} (${Math.round((100 * hits) / scores.length)}%)`);
console.log(`Mean line F1: ${(scores.reduce((sum, score) => sum + score, 0) / scores.length).toFixed(2)}`);
