import { cloudFunction } from '../../shared/function/cloud.ts';
import { clerk } from './clerk.ts';

await cloudFunction('clerk', async (cloud) =>
  clerk({
    config: cloud.config(),
    store: await cloud.store(),
    blobs: await cloud.blobs(),
    queue: await cloud.queue(),
    forge: await cloud.forge(),
  }),
);
