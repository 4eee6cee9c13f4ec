import { cloudFunction } from '../../shared/function/cloud.ts';
import { board } from './board.ts';
import { door } from './door.ts';

await cloudFunction('board', async (cloud) =>
  board({
    projects: cloud.config().projects,
    gitlabUrl: cloud.config().gitlab?.url,
    store: await cloud.store(),
    blobs: await cloud.blobs(),
    door: door(cloud.config(), cloud.environment),
  }),
);
