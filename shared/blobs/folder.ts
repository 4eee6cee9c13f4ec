import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode } from '../input/problem.ts';
import { type Blobs, blobName } from './blobs.ts';

export function blobPath(folder: string, name: string): string {
  return join(folder, name.slice(0, 2), blobName.parse(name));
}

export function folderBlobs(folder: string): Blobs {
  return {
    async put(name, bytes) {
      const path = blobPath(folder, name);
      if (existsSync(path)) return false;
      await mkdir(dirname(path), { recursive: true });
      // Renamed into place, so that a crash or a full disk leaves no half of a blob under its name.
      const draft = `${path}.${randomUUID()}.part`;
      try {
        await writeFile(draft, bytes);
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
