import { cloudFunction } from '../../shared/function/cloud.ts';
import { keepHeapSmall } from './heap.ts';
import { runnerRoutes } from './routes.ts';
import { localRunner } from './runner.ts';

keepHeapSmall();
await cloudFunction('runner', (cloud) => runnerRoutes(localRunner(cloud.environment)));
