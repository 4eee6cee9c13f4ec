import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DatabaseSync } from 'node:sqlite';
import { expect, inject, onTestFinished, vi } from 'vitest';
import { openHome } from '../../infra/local/home.ts';
import { sqliteQueue } from '../../shared/queue/sqlite.ts';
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

/** A quarter of the most that a Firestore document holds. */
const SMALL_BYTES = 256 * 1024;

export function expectSmallRecords(home) {
  const largest = query(
    home,
    'SELECT kind, max(octet_length(body || position)) AS bytes FROM records GROUP BY kind',
  );
  report('Largest records', Object.fromEntries(largest.map(({ kind, bytes }) => [kind, bytes])));
  expect(largest.filter(({ bytes }) => bytes > SMALL_BYTES)).toEqual([]);
}

/** Queues the tasks numbered 1 to `count`, all at one stroke. */
export async function enqueueAll(home, count, to, taskOf) {
  const { database } = openHome(home);
  const queue = sqliteQueue(database);
  database.exec('BEGIN IMMEDIATE');
  for (let number = 1; number <= count; number++) await queue.enqueue(to, taskOf(number));
  database.exec('COMMIT');
}

/** Processor time is hardly changed by whatever else the machine is doing. */
export function usageOf({ pid }) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11);
  const [, peak] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'));
  return { cpuMs: 10 * (Number(user) + Number(system)), peakMb: Math.round(peak / 1024) };
}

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
