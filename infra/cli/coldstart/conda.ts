import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../../../functions/runner/browser/cache.ts';
import { execute, RoomLacks } from './room.ts';

/** Installs one conda-forge package in a folder of its own, once, and returns the folder. */
export async function condaPackage(spec: string, signal?: AbortSignal): Promise<string> {
  const all = join(cacheFolder(process.env), 'coldstart');
  const prefix = join(all, spec.replace(/[^\w.-]/g, '-'));
  const ready = join(prefix, '.ready');
  if (existsSync(ready)) return prefix;
  rmSync(prefix, { recursive: true, force: true });
  mkdirSync(all, { recursive: true });
  const words = [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    spec,
  ];
  const { passed, log } = await execute(
    'micromamba',
    [...words, ...(spec.startsWith('python=') ? ['pip'] : [])],
    signal,
  );
  if (!passed)
    throw new RoomLacks(
      log.includes('spawn micromamba')
        ? `With no Docker or Podman, ${spec} comes from conda-forge, and micromamba is not installed`
        : `conda-forge did not supply ${spec}`,
    );
  writeFileSync(ready, '');
  return prefix;
}
