import type { Log } from '../../shared/function/log.ts';
import { lacksRoom } from '../../shared/input/disk.ts';

/** Says whether work must wait, so that the disk's last room goes to webhooks, which GitLab sends only once. */
export function roomWatch(home: string, log: Log): () => boolean {
  let wasFull = false;
  return () => {
    const isFull = lacksRoom(home);
    if (isFull && !wasFull) log('ERROR', 'The disk is full. Work waits until there is room', { home });
    if (wasFull && !isFull) log('INFO', 'There is room again', { home });
    wasFull = isFull;
    return isFull;
  };
}
