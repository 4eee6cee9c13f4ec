export type Environment = Readonly<Record<string, string | undefined>>;

const PREFIX = 'PROOF_SECRET_';
const ownSecrets = ['PROOF_GITLAB_TOKEN', 'PROOF_WEBHOOK_SECRET', 'PROOF_MODEL_KEY', 'PROOF_OAUTH_SECRET'];

export function secretVariable(name: string): string {
  return PREFIX + name.toUpperCase();
}

/** A secret pasted into a variable or read from a file often ends in a line break that isn't part of it. */
export function secretIn(environment: Environment, variable: string): string | undefined {
  return environment[variable]?.replace(/[\r\n]+$/, '') || undefined;
}

/** Every value that must not be shown. */
export function secretValues(environment: Environment): string[] {
  return Object.keys(environment)
    .filter((name) => name.startsWith(PREFIX) || ownSecrets.includes(name))
    .flatMap((name) => secretIn(environment, name) ?? []);
}
