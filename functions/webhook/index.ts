import { gitlabJobTokens } from '../../shared/forge/gitlab/jobs.ts';
import { gitlabWebhooks } from '../../shared/forge/gitlab/webhooks.ts';
import { cloudFunction } from '../../shared/function/cloud.ts';
import { webhook } from './webhook.ts';

await cloudFunction('webhook', async (cloud) =>
  webhook({
    config: cloud.config(),
    webhooks: gitlabWebhooks(cloud.environment),
    jobTokens: gitlabJobTokens(cloud.config()),
    queue: await cloud.queue(),
    openForSweep: async () => ({ store: await cloud.store(), forge: await cloud.forge() }),
  }),
);
