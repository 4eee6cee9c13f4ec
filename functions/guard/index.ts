import { cloudFunction } from '../../shared/function/cloud.ts';
import { guard } from './guard.ts';

await cloudFunction('guard', async (cloud) =>
  guard({
    config: cloud.config(),
    store: await cloud.store(),
    queue: await cloud.queue(),
    forge: await cloud.forge(),
  }),
);
