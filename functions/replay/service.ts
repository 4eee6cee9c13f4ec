import type { ForgeProject } from '../../shared/forge/forge.ts';
import type { Queue } from '../../shared/queue/queue.ts';
import type { Traffic } from '../../shared/traffic/traffic.ts';
import type { Darkroom } from './darkroom.ts';

/** What replay has at hand for one task. */
export interface Service extends Darkroom {
  forge: ForgeProject;
  queue: Queue;
  /** Only where the config names a Cloud Run service. */
  traffic: Traffic | undefined;
}

export type Steering = Service & { traffic: Traffic };

export function canSteer(service: Service): service is Steering {
  return service.traffic !== undefined;
}

/** How long a deploy may take to show in production. */
export const WAIT_FOR_DEPLOY_MS = 10 * 60_000;
