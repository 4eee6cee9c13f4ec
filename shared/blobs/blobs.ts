import { createHash } from 'node:crypto';
import * as z from 'zod';

/** Bytes under a name that never gets other bytes. */
export interface Blobs {
  /** Does nothing, and says false, if the name is taken. */
  put(name: string, bytes: Uint8Array): Promise<boolean>;
  get(name: string): Promise<Buffer | undefined>;
}

export const blobName = z.string().regex(/^[0-9a-f]{64}\.(png|json)$/);

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

export function nameFor(bytes: Uint8Array, extension: 'png' | 'json'): string {
  return `${sha256(bytes)}.${extension}`;
}

/** Stores bytes under their own hash, and returns that name. */
export async function keep(blobs: Blobs, bytes: Uint8Array, extension: 'png' | 'json'): Promise<string> {
  const name = nameFor(bytes, extension);
  await blobs.put(name, bytes);
  return name;
}

/** A blob that is gone, or whose bytes are no longer what its name says. */
export class DamagedBlob extends Error {}

export async function readIntact(blobs: Blobs, name: string): Promise<Buffer> {
  const bytes = await blobs.get(name);
  if (!bytes) throw new DamagedBlob(`${name} is missing`);
  if (!name.startsWith(sha256(bytes))) throw new DamagedBlob(`${name} has been changed`);
  return bytes;
}
