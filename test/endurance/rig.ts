import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DatabaseSync } from 'node:sqlite';
import { inject, onTestFinished, vi } from 'vitest';
import { proof } from '../support/command.ts';

export const isFullSize = inject('fullSize') ?? false;
export const sized = (short, full) => (isFullSize ? full : short);

/** Figures are printed, and never asserted. */
export const report = (what, figures) => isFullSize && console.log(`${what}: ${JSON.stringify(figures)}`);

export const eventually = (check) => vi.waitFor(check, { timeout: sized(150_000, 900_000), interval: 50 });

/** Gives whole numbers below a bound, the same ones for the same seed. */
export function seeded(seed) {
  let drawn = 0;
  return (below) => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() % below;
}

export const quantile = (numbers, share) =>
  Math.round(numbers.toSorted((a, b) => a - b)[Math.floor((numbers.length - 1) * share)]);

/** Reads a home's database as another process would, and holds nothing open. */
export function query(home, sql) {
  const database = new DatabaseSync(join(home, 'proof.db'), { readOnly: true, timeout: 10_000 });
  try {
    return database.prepare(sql).all();
  } finally {
    database.close();
  }
}

export const unfinished = (home) => query(home, 'SELECT worker, body FROM tasks WHERE done = 0');
export const givenUp = (home) => query(home, "SELECT body FROM records WHERE kind = 'dead-tasks'");
export const verified = async (home) => (await proof(home, 'verify --json --home .')).json;

/** Follows a `proof serve` that has just been started, and resolves once it listens. */
export async function serving(child, onLine = () => {}) {
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = once(child, 'exit');
  const lines = [];
  const { promise: listening, resolve } = Promise.withResolvers();
  createInterface({ input: child.stderr }).on('line', (text) => {
    const line = text.startsWith('{') ? JSON.parse(text) : { message: text };
    lines.push(line);
    if (line.message === 'Listening') resolve(line);
    onLine(line);
  });
  const { webhook } = await Promise.race([listening, once(child, 'close')]);
  if (!webhook) throw new Error(lines.map(({ message }) => message).join('\n'));
  return { child, ended, lines, webhook };
}

export const ANY_PORTS = ['serve', '--port', '0', '--board-port', '0'];
