import { cloudFunction } from '../../shared/function/cloud.ts';
import { compass } from './compass.ts';

await cloudFunction('compass', async (cloud) =>
  compass({
    config: cloud.config(),
    store: await cloud.store(),
    queue: await cloud.queue(),
    forge: await cloud.forge(),
  }),
);
