import { statfsSync } from 'node:fs';

const RESERVE_BYTES = 16 * 1024 * 1024;

/** Whether the folder's disk is nearly full, or would be with so many bytes more. */
export function lacksRoom(folder: string, bytes = 0): boolean {
  const { blocks, bavail, bsize } = statfsSync(folder);
  // A file system that has no size of its own reports no blocks.
  return blocks > 0 && bavail * bsize < RESERVE_BYTES + bytes;
}
