import { cloudFunction } from '../../shared/function/cloud.ts';
import { runnerRoutes } from './routes.ts';
import { localRunner } from './runner.ts';

await cloudFunction('runner', (cloud) => runnerRoutes(localRunner(cloud.environment)));
