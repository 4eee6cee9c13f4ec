import { gitlabJobTokens } from '../../shared/forge/gitlab/jobs.ts';
import { gitlabWebhooks } from '../../shared/forge/gitlab/webhooks.ts';
import { cloudFunction } from '../../shared/function/cloud.ts';
import { once } from '../../shared/function/once.ts';
import { webhook } from './webhook.ts';

await cloudFunction('webhook', (cloud) => {
  // Most events are ignored, and need not wait for Google's client to load.
  const queue = once(() => cloud.queue());
  return webhook({
    config: cloud.config(),
    webhooks: gitlabWebhooks(cloud.environment),
    jobTokens: gitlabJobTokens(cloud.config()),
    queue: { enqueue: async (to, task, delay) => (await queue()).enqueue(to, task, delay) },
    openForSweep: async () => ({ store: await cloud.store(), forge: await cloud.forge() }),
  });
});
