import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';

export const dockerfile = readFileSync('infra/gcp/Dockerfile', 'utf8');
export const functionTable = JSON.parse(readFileSync('infra/gcp/functions.json', 'utf8'));

/** Starts a function by the image's own command, with the two settings that infra/gcp tells them apart by. */
export function startAsTheImageDoes(name, port, env, cwd) {
  const [, ...words] = JSON.parse(/^CMD (.*)/m.exec(dockerfile)[1]);
  const [, source] = /FUNCTION_SOURCE += "(.*)"/.exec(readFileSync('infra/gcp/services.tf', 'utf8'));
  const settings = {
    NODE_ENV: 'production',
    PORT: port,
    FUNCTION_TARGET: name,
    FUNCTION_SOURCE: source.replace('${name}', name),
  };
  return spawn(process.execPath, words, { cwd, env: { ...settings, ...env } });
}
