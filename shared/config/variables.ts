import { referencesIn } from '../plan/values.ts';
import { secretVariable } from '../secret/secrets.ts';
import type { Config } from './config.ts';

function variablesIn(data: unknown): string[] {
  return referencesIn(data).flatMap((one) =>
    one.kind === 'secret' || one.kind === 'totp' ? secretVariable(one.name) : [],
  );
}

export function pagerVariable({ alerts }: Config): string | undefined {
  return variablesIn(alerts)[0];
}

/** The environment variables that serving this config takes. */
export function neededVariables(config: Config): string[] {
  const own = [
    ...(config.gitlab ? ['PROOF_GITLAB_TOKEN', 'PROOF_WEBHOOK_SECRET'] : []),
    ...(config.board?.oauth ? ['PROOF_OAUTH_SECRET'] : []),
  ];
  return [...new Set([...own, ...variablesIn(config)])];
}
