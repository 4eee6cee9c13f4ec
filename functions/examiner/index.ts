import { cloudFunction } from '../../shared/function/cloud.ts';
import { examiner } from './examiner.ts';

await cloudFunction('examiner', async (cloud) =>
  examiner({
    config: cloud.config(),
    store: await cloud.store(),
    blobs: await cloud.blobs(),
    queue: await cloud.queue(),
    runner: cloud.config().model && (await cloud.runner()),
    adviser: await cloud.adviser(),
    forge: await cloud.forge(),
  }),
);
