import { cloudFunction } from '../../shared/function/cloud.ts';
import { coldstart } from './coldstart.ts';

await cloudFunction('coldstart', async (cloud) =>
  coldstart({
    config: cloud.config(),
    store: await cloud.store(),
    queue: await cloud.queue(),
    forge: await cloud.forge(),
    adviser: await cloud.adviser(),
  }),
);
