import { cloudFunction } from '../../shared/function/cloud.ts';
import { replay } from './replay.ts';

await cloudFunction('replay', async (cloud) =>
  replay({
    config: cloud.config(),
    store: await cloud.store(),
    blobs: await cloud.blobs(),
    queue: await cloud.queue(),
    forge: await cloud.forge(),
    traffic: await cloud.traffic(),
    runner: await cloud.runner(),
  }),
);
