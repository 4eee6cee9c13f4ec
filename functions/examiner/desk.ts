import type { Blobs } from '../../shared/blobs/blobs.ts';
import type { Project } from '../../shared/config/config.ts';
import type { ForgeProject } from '../../shared/forge/forge.ts';
import type { Log } from '../../shared/function/log.ts';
import type { Adviser } from '../../shared/model/spending.ts';
import type { Queue } from '../../shared/queue/queue.ts';
import type { Runner } from '../../shared/runner/runner.ts';
import type { Store } from '../../shared/store/store.ts';

/** What the examiner has at hand for one task. */
export interface Desk {
  project: Project;
  forge: ForgeProject;
  store: Store;
  blobs: Blobs;
  queue: Queue;
  /** Both are only for criteria in prose. */
  runner: Runner | undefined;
  adviser: Adviser | undefined;
  log: Log;
}
