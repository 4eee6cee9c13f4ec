import { setFlagsFromString } from 'node:v8';

/** For a process that hosts the runner. Left alone, V8 lets a long roll's garbage pile up to five times what is alive. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=40');
  setFlagsFromString('--semi-space-growth-factor=1');
}
