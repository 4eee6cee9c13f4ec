import type { Trial } from '../../shared/coldstart/trial.ts';
import { BadInput } from '../../shared/input/problem.ts';
import { MAX_ATTEMPTS } from './judge.ts';

const MAX_SETUP_KB = 32;
const MAX_TRIAL_KB = 240;

const kilobytesOf = (value: object) => Buffer.byteLength(JSON.stringify(value)) / 1024;

/** A run is one record, with a copy of the setup for each attempt. Refuses a trial that could outgrow it. */
export function withRoom(trial: Trial): Trial {
  const setup = kilobytesOf(trial.setup);
  if (setup > MAX_SETUP_KB) throw new BadInput(`The plan is too large: the limit is ${MAX_SETUP_KB} KB.`);
  if (kilobytesOf(trial) + MAX_ATTEMPTS * setup > MAX_TRIAL_KB)
    throw new BadInput(
      'This run has had too many attempts. Close its merge request, and start another with verify.',
    );
  return trial;
}
