import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { door } from '../../functions/board/door.ts';
import { webhookPager } from '../../functions/clerk/alerts.ts';
import { coldstart } from '../../functions/coldstart/coldstart.ts';
import { compass } from '../../functions/compass/compass.ts';
import { fixer } from '../../functions/fixer/fixer.ts';
import { guard } from '../../functions/guard/guard.ts';
import { gitlabJobTokens } from '../../shared/forge/gitlab/jobs.ts';
import { adviserOf } from '../../shared/model/adviser.ts';
import type { Adviser } from '../../shared/model/spending.ts';
import { connectCloudRun } from '../../shared/traffic/connect.ts';
import type { TrafficOf } from '../../shared/traffic/traffic.ts';
import { forThisMachine } from './this-machine.ts';
// The runner would load these when it first needs them, and a webhook would have to wait.
import 'playwright-core';
import '../../functions/runner/files/calendar.ts';
import '../../functions/runner/frames/compare.ts';
import { board } from '../../functions/board/board.ts';
import { clerk } from '../../functions/clerk/clerk.ts';
import { examiner } from '../../functions/examiner/examiner.ts';
import { replay } from '../../functions/replay/replay.ts';
import { localRunner } from '../../functions/runner/runner.ts';
import { validate } from '../../functions/validate/validate.ts';
import { webhook } from '../../functions/webhook/webhook.ts';
import type { Config } from '../../shared/config/config.ts';
import { installedAt } from '../../shared/config/installation.ts';
import { gitlabForge } from '../../shared/forge/gitlab/forge.ts';
import { gitlabWebhooks } from '../../shared/forge/gitlab/webhooks.ts';
import type { Log } from '../../shared/function/log.ts';
import { post } from '../../shared/function/post.ts';
import { sameSecret } from '../../shared/function/settings.ts';
import { type Route, wrap } from '../../shared/function/wrapper.ts';
import { messageOf } from '../../shared/input/problem.ts';
import { RETRY_HEADER } from '../../shared/queue/queue.ts';
import { sqliteQueue } from '../../shared/queue/sqlite.ts';
import type { Runner } from '../../shared/runner/runner.ts';
import type { Environment } from '../../shared/secret/secrets.ts';
import { openHome } from './home.ts';
import { listen, mounted } from './listen.ts';
import { roomWatch } from './room-watch.ts';
import { sharedRunner } from './shared-runner.ts';
import { becomeSoleServer } from './sole-server.ts';

const TICK_MS = 60_000;
const WARM_UP_MS = 3000;

export interface ServeOptions {
  config: Config;
  environment: Environment;
  home: string;
  log: Log;
  /** In place of the config's model. */
  adviser?: Adviser;
  /** In place of the browser. */
  runner?: Runner;
  /** Where GitLab and CI jobs call. */
  host?: string;
  port?: number;
  /** On loopback only. */
  boardPort?: number;
}

/** Every function in one process, with a table for Cloud Tasks and a timer for Cloud Scheduler. */
export async function serve({ environment, log, ...options }: ServeOptions) {
  const [forge, webhooks] = [gitlabForge(options.config, environment), gitlabWebhooks(environment)];
  const home = openHome(options.home);
  const { store, blobs, database } = home;
  const stepDown = await becomeSoleServer(home);
  const queue = sqliteQueue(database);
  const runner = localRunner(environment);
  for (const { id } of options.config.projects) await installedAt(store, id);

  const authorization = `Bearer ${randomUUID()}`;
  const host = (name: string, routes: Route[]) =>
    wrap(routes, { name, log, trusts: async (given) => sameSecret(given, authorization) });
  const config = { ...options.config };
  const [traffic, pager] = [connectCloudRun(environment), webhookPager(config, environment)];
  const parts = {
    config,
    store,
    blobs,
    queue,
    forge,
    runner: sharedRunner(options.runner ?? runner, config),
    traffic,
    pager,
    adviser: options.adviser ?? adviserOf(config, environment),
  };
  await warmUp(parts, log);
  const hook = host(
    'webhook',
    webhook({ ...parts, webhooks, jobTokens: gitlabJobTokens(config), openForSweep: async () => parts }),
  );

  const pages = board({
    ...parts,
    projects: config.projects,
    gitlabUrl: config.gitlab?.url,
    door: door(config, environment),
  });
  const boardFor = (anyone: boolean) => wrap(pages, { name: 'board', log, trusts: async () => anyone });
  const openBoard = boardFor(false);

  const inside = await listen(
    mounted({
      webhook: hook,
      examiner: host('examiner', examiner(parts)),
      replay: host('replay', replay(parts)),
      clerk: host('clerk', clerk(parts)),
      fixer: host('fixer', fixer(parts)),
      coldstart: host('coldstart', coldstart(parts)),
      compass: host('compass', compass(parts)),
      guard: host('guard', guard(parts)),
      '': config.board?.oauth ? openBoard : forThisMachine(boardFor(true)),
    }),
    options.boardPort,
  );
  config.board = { url: inside.url, ...config.board };
  const outside = await listen(
    mounted({
      '': hook,
      webhook: hook,
      validate: host('validate', validate()),
      ...((config.board.oauth || config.board.public) && { board: openBoard }),
    }),
    options.port,
    options.host,
  );

  const call = async (path: string, body = '{}', retries = 0) =>
    (await post(`${inside.url}/${path}`, { authorization, [RETRY_HEADER]: String(retries) }, body)).ok;
  const onError = (error: unknown) => log('ERROR', 'Dispatch failed', { error: messageOf(error) });
  const dispatcher = queue.dispatch({ deliver: call, isHeld: roomWatch(home.paths.root, log), onError });
  const tick = () => Promise.all([call('webhook/sweep'), call('replay/night')]).catch(onError);
  const clock = setInterval(tick, TICK_MS);
  const firstTick = tick();

  return {
    webhookUrl: `${outside.url}/webhook`,
    validateUrl: `${outside.url}/validate`,
    boardUrl: inside.url,
    /** Resolves when the first sweep has been made. */
    swept: firstTick,
    unfinished: queue.unfinished,
    /** Tasks under way stay in the queue. The process should end next, as their handlers aren't waited for. */
    async stop(): Promise<void> {
      clearInterval(clock);
      await Promise.all([dispatcher.stop(), outside.close(), inside.close()]);
      await runner.close();
      stepDown();
    },
  };
}

/** Loads now what would otherwise keep a webhook waiting, and finds out early whether Cloud Run answers. */
async function warmUp({ config, traffic }: { config: Config; traffic: TrafficOf }, log: Log): Promise<void> {
  if (config.model) await import('openai');
  const reads = config.projects.map((project) =>
    traffic(project)
      ?.read()
      .catch((error) =>
        log('WARNING', 'Cloud Run can’t be asked', { project: project.id, error: messageOf(error) }),
      ),
  );
  await Promise.race([Promise.all(reads), setTimeout(WARM_UP_MS, undefined, { ref: false })]);
}
