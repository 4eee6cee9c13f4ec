import { cloudFunction } from '../../shared/function/cloud.ts';
import { board } from './board.ts';

await cloudFunction('board', async (cloud) => board({ blobs: await cloud.blobs() }));
