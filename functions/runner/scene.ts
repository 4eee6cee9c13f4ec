import type { Site } from '../../shared/config/config.ts';
import type { Session } from '../../shared/runner/runner.ts';
import type { Environment } from '../../shared/secret/secrets.ts';
import type { Visit } from './browser/visit.ts';
import type { Handle } from './browser/world.ts';
import type { Card } from './frames/card.ts';
import type { Values } from './values.ts';

/** What all the steps of one attempt share. */
export interface Stage {
  site: Site;
  environment: Environment;
  visit: Visit;
  values: Values;
  locale: string;
  sessions: Record<string, Session>;
  /** The account that is signed in, and whether the site has turned its session down. */
  account?: { name: string; expired: boolean };
}

/** The stage as one step has it. The step says here what its frame should show. */
export interface Scene {
  stage: Stage;
  visit: Visit;
  timeout: number;
  subject?: Handle;
  card?: Card;
}
