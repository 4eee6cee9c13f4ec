import type { Blobs } from '../../shared/blobs/blobs.ts';
import type { Project } from '../../shared/config/config.ts';
import type { Log } from '../../shared/function/log.ts';
import type { Runner } from '../../shared/runner/runner.ts';
import type { Store } from '../../shared/store/store.ts';

/** What making a roll takes, in the service and from the command alike. */
export interface Darkroom {
  project: Project;
  store: Store;
  blobs: Blobs;
  runner: Runner;
  log: Log;
}
