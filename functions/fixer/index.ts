import { cloudFunction } from '../../shared/function/cloud.ts';
import { fixer } from './fixer.ts';

await cloudFunction('fixer', async (cloud) =>
  fixer({
    config: cloud.config(),
    store: await cloud.store(),
    blobs: await cloud.blobs(),
    queue: await cloud.queue(),
    forge: await cloud.forge(),
    adviser: await cloud.adviser(),
  }),
);
