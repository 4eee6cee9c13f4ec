import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import type { Tree } from './files.ts';
import type { Module } from './module.ts';
import { readModule } from './read.ts';

/** Other work in the process, such as a webhook, waits for no more text than this. */
const CHARACTERS_A_BATCH = 100_000;
/** A thread takes about as long to start and warm up as this many batches take to read. */
const BATCHES_A_THREAD = 24;
/** The main thread is too busy reading to hand over the next batch at once. */
const BATCHES_AHEAD = 3;
const MAX_THREADS = 3;
const READER = 'reader of code';

type Batch = [path: string, text: string | undefined][];
type Read = [path: string, module: Module | undefined][];

const readBatch = (batch: Batch): Read => batch.map(([path, text]) => [path, readModule(path, text)]);

/** What comes from a thread has a copy of its path in every piece, each to be stored and hashed. */
function withSharedPaths(read: Read): Read {
  for (const [path, module] of read) for (const piece of module?.pieces.values() ?? []) piece.path = path;
  return read;
}

export function batchesOf(tree: Tree, paths: string[]): Batch[] {
  let characters = 0;
  const files: Batch = paths.map((path) => [path, tree.get(path)]);
  const batchOf = ([, text]: Batch[number]) => {
    characters += text?.length ?? 0;
    return Math.floor(characters / CHARACTERS_A_BATCH);
  };
  return [...Map.groupBy(files, batchOf).values()];
}

/** Reads files whole, and shares much code out among the cores. One that can't be read has no module. */
export async function readWhole(tree: Tree, paths: string[]): Promise<Map<string, Module | undefined>> {
  const batches = batchesOf(tree, paths);
  const count = Math.min(
    availableParallelism() - 1,
    MAX_THREADS,
    Math.floor(batches.length / BATCHES_A_THREAD),
  );
  const threads = Array.from(
    { length: count },
    () => new Worker(new URL(import.meta.url), { workerData: READER }),
  );
  const read: Read[] = [];

  async function readHere(): Promise<void> {
    for (let batch = batches.pop(); batch; batch = batches.pop())
      read.push(await setImmediate(readBatch(batch)));
  }
  async function readThere(thread: Worker): Promise<void> {
    const answers = on(thread, 'message');
    async function keepOneWaiting(): Promise<void> {
      for (let batch = batches.pop(); batch; batch = batches.pop()) {
        thread.postMessage(batch);
        const { value: [answer] = [] } = await answers.next();
        read.push(withSharedPaths(answer));
      }
    }
    await Promise.all(Array.from({ length: BATCHES_AHEAD }, keepOneWaiting));
  }
  try {
    await Promise.all([...threads.map(readThere), readHere()]);
  } finally {
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
  return new Map(read.flat());
}

// A thread starts on this same file, so that it is found in the bundle as in the source.
if (workerData === READER)
  parentPort?.on('message', (batch: Batch) => parentPort?.postMessage(readBatch(batch)));
