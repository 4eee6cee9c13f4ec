import type * as z from 'zod';
import { decodeRecord, encodeRecord } from '../store/table.ts';
import { type Blobs, keep, readIntact } from './blobs.ts';

/** Stores a record too large for the database, such as a plan or a roll, and returns its name. */
export function keepDocument(blobs: Blobs, document: object): Promise<string> {
  return keep(blobs, Buffer.from(encodeRecord(document)), 'json');
}

export async function readDocument<T>(blobs: Blobs, name: string, schema: z.ZodType<T>): Promise<T> {
  return decodeRecord(schema, (await readIntact(blobs, name)).toString());
}
