import pLimit from 'p-limit';
import { concurrencyOf } from '../../functions/replay/attempts.ts';
import type { Config } from '../../shared/config/config.ts';
import type { Runner } from '../../shared/runner/runner.ts';

/**
 * Has all projects take turns at one machine's browser, where too many checks at once would time out
 * and fail. There is room for two rolls, so that a slow site alone keeps nobody waiting.
 */
export function sharedRunner(runner: Runner, { projects }: Config): Runner {
  const inTurn = pLimit(2 * Math.max(1, ...projects.map(concurrencyOf)));
  return {
    ...runner,
    walk: (request) => inTurn(runner.walk, request),
    signIn: (request) => inTurn(runner.signIn, request),
    outline: (request) => inTurn(runner.outline, request),
  };
}
