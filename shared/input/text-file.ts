import { readFileSync, statSync } from 'node:fs';
import { BadInput, hasCode, messageOf, NOT_UTF8 } from './problem.ts';

const MAX_BYTES = 1024 * 1024;

/** A file that a user wrote. Throws BadInput, whose message leaves naming the file to the caller. */
export function readTextFile(path: string): string {
  try {
    if (statSync(path).size > MAX_BYTES) throw new BadInput('is over 1 MB');
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) throw new BadInput('no such file');
    if (hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) throw new BadInput(NOT_UTF8);
    throw new BadInput(messageOf(error));
  }
}

/** The same, with the file named in the message. */
export function readNamedFile(path: string): string {
  try {
    return readTextFile(path);
  } catch (error) {
    throw new BadInput(`${path}: ${messageOf(error)}`);
  }
}
