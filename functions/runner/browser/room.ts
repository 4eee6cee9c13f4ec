import { tmpdir } from 'node:os';
import { lacksRoom } from '../../../shared/input/disk.ts';
import { Stop } from '../stop.ts';

/** A browser with nowhere to write drops downloads and parts of pages, just as a broken site would. */
export function noRoom(bytes = 0): Stop | undefined {
  return lacksRoom(tmpdir(), bytes)
    ? new Stop('not_checked', `The disk is full: the browser needs room in ${tmpdir()}`)
    : undefined;
}
