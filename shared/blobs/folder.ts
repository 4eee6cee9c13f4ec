import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { once } from '../function/once.ts';
import { hasCode } from '../input/problem.ts';
import { type Blobs, blobName } from './blobs.ts';

export function blobPath(folder: string, name: string): string {
  return join(folder, name.slice(0, 2), blobName.parse(name));
}

/** Another process may be writing a younger one. */
const ABANDONED_MS = 10 * 60_000;

/** Clears away the drafts of processes that were killed as they wrote. */
async function openDrafts(drafts: string): Promise<void> {
  await mkdir(drafts, { recursive: true });
  for (const name of await readdir(drafts)) {
    const written = statSync(join(drafts, name), { throwIfNoEntry: false })?.mtimeMs;
    if (written && written < Date.now() - ABANDONED_MS) await rm(join(drafts, name), { force: true });
  }
}

export function folderBlobs(folder: string): Blobs {
  const drafts = join(folder, 'drafts');
  const opened = once(() => openDrafts(drafts));
  return {
    async put(name, bytes) {
      const path = blobPath(folder, name);
      if (existsSync(path)) return false;
      await Promise.all([opened(), mkdir(dirname(path), { recursive: true })]);
      // Renamed into place, so that a crash, a power cut or a full disk leaves no half of a blob under its name.
      const draft = join(drafts, randomUUID());
      try {
        await writeFile(draft, bytes, { flush: true });
        await rename(draft, path);
        return true;
      } catch (error) {
        await rm(draft, { force: true });
        throw error;
      }
    },
    async get(name) {
      try {
        return await readFile(blobPath(folder, name));
      } catch (error) {
        if (hasCode(error, 'ENOENT')) return undefined;
        throw error;
      }
    },
  };
}
