import { constants } from 'node:os';
import { keepHeapSmall } from '../../functions/runner/heap.ts';
import type { Runner } from '../../shared/runner/runner.ts';
import { endingSignals } from './terminal.ts';

/** Lends a runner, and leaves no browser and no temporary file behind, at Ctrl-C too. */
export async function withRunner<T>(work: (runner: Runner) => Promise<T>): Promise<T> {
  const { localRunner } = await import('../../functions/runner/runner.ts');
  keepHeapSmall();
  const runner = localRunner(process.env);
  // At once, so that no check cut short is recorded. The browser is ended as the process exits.
  const leave = (signal: NodeJS.Signals) => process.exit(128 + constants.signals[signal]);
  for (const signal of endingSignals) process.once(signal, leave);
  try {
    return await work(runner);
  } finally {
    await runner.close();
    for (const signal of endingSignals) process.off(signal, leave);
  }
}
