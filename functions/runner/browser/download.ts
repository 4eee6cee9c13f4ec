import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { mismatch, Stop } from '../stop.ts';
import { mayOpen } from './reach.ts';
import { noRoom } from './room.ts';
import type { Visit } from './visit.ts';

export const MAX_DOWNLOAD_BYTES = 50 * 1024 * 1024;

export function tooLarge(): Stop {
  return new Stop('needs_person', 'The download is over the limit of 50 MB');
}

export interface Downloaded {
  name: string;
  bytes: Buffer;
}

interface Begun {
  frameId: string;
  guid: string;
  url: string;
  suggestedFilename: string;
}

interface Progress {
  guid: string;
  totalBytes: number;
  receivedBytes: number;
  state: 'inProgress' | 'completed' | 'canceled';
}

/** `file` is nothing until the download is whole, and throws once it can't be. */
export interface Arrival {
  hasBegun(): boolean;
  file(): Promise<Downloaded | undefined>;
}

/** Lets the visit download one file while `work` runs. At all other times the browser refuses downloads. */
export async function whileDownloading<T>(visit: Visit, work: (arrival: Arrival) => Promise<T>): Promise<T> {
  const { browserSession: session, contextId: browserContextId, guest } = visit;
  const downloadPath = await mkdtemp(join(visit.folder, 'download-'));

  let begun: Begun | undefined;
  let outcome: 'whole' | Stop | undefined;

  const cancel = (guid: string) =>
    session.send('Browser.cancelDownload', { guid, browserContextId }).catch(() => {});
  function refuse(guid: string, stop: Stop): void {
    outcome ??= stop;
    cancel(guid);
  }

  function onBegin(event: Begun): void {
    if (!visit.hasFrame(event.frameId)) return;
    if (begun) return void cancel(event.guid);
    begun = event;
    // A file that the page made itself comes from no host.
    if (!/^(data|blob):/.test(event.url) && !mayOpen(event.url, guest.origins)) {
      guest.turnedAway(event.url);
      refuse(event.guid, new Stop('needs_person', 'The download is off the site'));
    }
  }

  function onProgress({ guid, totalBytes, receivedBytes, state }: Progress): void {
    if (guid !== begun?.guid) return;
    if (Math.max(totalBytes, receivedBytes) > MAX_DOWNLOAD_BYTES) refuse(guid, tooLarge());
    if (state === 'completed') outcome ??= 'whole';
    if (state === 'canceled')
      outcome ??=
        noRoom(MAX_DOWNLOAD_BYTES) ??
        mismatch('a file', `that the download of ${begun.url} was refused or broke off`);
    visit.changed();
  }

  async function file(): Promise<Downloaded | undefined> {
    if (outcome instanceof Stop) throw outcome;
    return (
      outcome &&
      begun && { name: begun.suggestedFilename, bytes: await readFile(join(downloadPath, begun.guid)) }
    );
  }

  session.on('Browser.downloadWillBegin', onBegin).on('Browser.downloadProgress', onProgress);
  try {
    await session.send('Browser.setDownloadBehavior', {
      behavior: 'allowAndName',
      browserContextId,
      downloadPath,
      eventsEnabled: true,
    });
    return await work({ hasBegun: () => begun !== undefined, file });
  } finally {
    session.off('Browser.downloadWillBegin', onBegin).off('Browser.downloadProgress', onProgress);
    if (begun && outcome !== 'whole') await cancel(begun.guid);
    // Events are switched for the whole session, and another check may be downloading.
    await session
      .send('Browser.setDownloadBehavior', { behavior: 'deny', browserContextId, eventsEnabled: true })
      .catch(() => {});
    await rm(downloadPath, { recursive: true, force: true, maxRetries: 3 });
  }
}
