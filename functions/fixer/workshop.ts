import type { Blobs } from '../../shared/blobs/blobs.ts';
import type { Project } from '../../shared/config/config.ts';
import type { ForgeProject } from '../../shared/forge/forge.ts';
import type { Log } from '../../shared/function/log.ts';
import type { Adviser } from '../../shared/model/spending.ts';
import type { Renew } from '../../shared/store/lease.ts';
import type { Store } from '../../shared/store/store.ts';

/** What the fixer has at hand for one task. It holds the lease throughout. */
export interface Workshop {
  project: Project;
  forge: ForgeProject;
  store: Store;
  blobs: Blobs;
  adviser: Adviser;
  log: Log;
  renew: Renew;
  boardUrl: string | undefined;
}
