import { cloudFunction } from '../../shared/function/cloud.ts';
import { webhookPager } from './alerts.ts';
import { clerk } from './clerk.ts';

await cloudFunction('clerk', async (cloud) =>
  clerk({
    config: cloud.config(),
    store: await cloud.store(),
    blobs: await cloud.blobs(),
    queue: await cloud.queue(),
    pager: webhookPager(cloud.config(), cloud.environment),
    forge: await cloud.forge(),
  }),
);
