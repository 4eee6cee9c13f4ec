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
const MAX_THREADS = 3;
const READER = 'reader of code';

type Batch = [path: string, text: string | undefined][];
type Read = [path: string, module: Module | undefined][];

const readBatch = (batch: Batch): Read => batch.map(([path, text]) => [path, readModule(path, text)]);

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
  const [waiting, modules] = [batches.values(), new Map<string, Module | undefined>()];
  function keep(read: Read): void {
    for (const [path, module] of read) modules.set(path, module);
  }

  async function readHere(): Promise<void> {
    for (const batch of waiting) keep(await setImmediate(readBatch(batch)));
  }
  /** A thread is kept ahead by some batches, since this one is too busy to answer it at once. */
  async function readThere(thread: Worker): Promise<void> {
    let sent = 0;
    const send = (count: number) => {
      for (const batch of waiting.take(count)) {
        thread.postMessage(batch);
        sent++;
      }
    };
    send(3);
    for await (const [read] of on(thread, 'message')) {
      keep(read);
      send(1);
      if (--sent === 0) return;
    }
  }
  try {
    await Promise.all([...threads.map(readThere), readHere()]);
  } finally {
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
  return modules;
}

// A thread starts on this same file, so that it is found in the bundle as in the source.
if (workerData === READER)
  parentPort?.on('message', (batch: Batch) => parentPort?.postMessage(readBatch(batch)));
