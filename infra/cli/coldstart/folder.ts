import { lstatSync, mkdirSync, readdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { Write } from '../../../functions/coldstart/files/files.ts';
import type { Checkout } from '../../../functions/coldstart/plan/snapshot.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { readTextFile } from '../../../shared/input/text-file.ts';

export function folderCheckout(folder: string): Checkout {
  const stat = (path: string) => statSync(join(folder, path), { throwIfNoEntry: false });
  if (!stat('')?.isDirectory()) throw new BadInput(`${folder}: no such folder`);
  const root = realpathSync(folder) + sep;
  return {
    names: async (path) => (stat(path)?.isDirectory() ? readdirSync(join(folder, path)) : []),
    async text(path) {
      // A link out of the folder leads to a file that is not the project's.
      if (!stat(path)?.isFile() || !realpathSync(join(folder, path)).startsWith(root)) return undefined;
      try {
        return readTextFile(join(folder, path));
      } catch (error) {
        if (error instanceof BadInput) return undefined;
        throw error;
      }
    },
  };
}

export function writeInto(folder: string, writes: Pick<Write, 'path' | 'text'>[]): void {
  const isLink = (path: string) => lstatSync(join(folder, path), { throwIfNoEntry: false })?.isSymbolicLink();
  const linked = writes.find(({ path }) => isLink(path) || (path.includes('/') && isLink(dirname(path))));
  if (linked) throw new BadInput(`${linked.path} is a link, and Cold Start writes through none`);
  for (const { path, text } of writes) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
