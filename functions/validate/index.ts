import { cloudFunction } from '../../shared/function/cloud.ts';
import { validate } from './validate.ts';

await cloudFunction('validate', () => validate());
