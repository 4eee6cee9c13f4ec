import type { Config } from '../config/config.ts';
import type { Environment } from '../secret/secrets.ts';
import { connectModel } from './openai.ts';
import type { Adviser } from './spending.ts';

/** Undefined where no model is configured. */
export function adviserOf(config: Config | undefined, environment: Environment): Adviser | undefined {
  return config?.model && { model: connectModel(config.model, environment), limits: config.model };
}
