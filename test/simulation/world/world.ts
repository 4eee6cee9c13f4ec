import { webhookPager } from '../../../functions/clerk/alerts.ts';
import { clerk } from '../../../functions/clerk/clerk.ts';
import { coldstart } from '../../../functions/coldstart/coldstart.ts';
import { compass } from '../../../functions/compass/compass.ts';
import { examiner } from '../../../functions/examiner/examiner.ts';
import { fixer } from '../../../functions/fixer/fixer.ts';
import { guard } from '../../../functions/guard/guard.ts';
import { replay } from '../../../functions/replay/replay.ts';
import { webhook } from '../../../functions/webhook/webhook.ts';
import { configSchema } from '../../../shared/config/config.ts';
import { gitlabForge } from '../../../shared/forge/gitlab/forge.ts';
import { gitlabWebhooks } from '../../../shared/forge/gitlab/webhooks.ts';
import { jsonLog } from '../../../shared/function/log.ts';
import { adviserOf } from '../../../shared/model/adviser.ts';
import { RETRY_HEADER } from '../../../shared/queue/queue.ts';
import { redactor } from '../../../shared/secret/redact.ts';
import { secretValues } from '../../../shared/secret/secrets.ts';
import { openSqlite, sqliteStore } from '../../../shared/store/sqlite.ts';
import { randomOf } from '../random.ts';
import { simulatedCloudRun } from './cloud-run.ts';
import { simulatedGitLab } from './gitlab.ts';
import { simulatedQueue } from './queue.ts';
import { modelReply, PASSWORD, SITE, scriptedRunner } from './site.ts';
import { weatherOf } from './weather.ts';

export const PROJECT = 'library/rooms';

export const secrets = {
  PROOF_GITLAB_TOKEN: 'glpat-simulated-token',
  PROOF_WEBHOOK_SECRET: 'simulated-hook-secret',
  PROOF_SECRET_PAGER: 'https://pager.example/simulated-hook',
  PROOF_SECRET_PASSWORD: PASSWORD,
};

// These hold nothing from one history to the next, and are slow to make.
const gitlab = { url: 'https://gitlab.example' };
const forge = gitlabForge({ gitlab }, secrets);
const redact = redactor(secretValues(secrets));
const database = openSqlite(':memory:');
const store = sqliteStore(database);

function configOf(settings, service) {
  const signIn = [
    { do: 'fill', target: { label: 'Password' }, value: '[[secret.PASSWORD]]' },
    { do: 'expect_text', text: 'Welcome' },
  ];
  return configSchema.parse({
    gitlab,
    board: { url: 'https://board.example' },
    alerts: { webhook: '[[secret.PAGER]]' },
    model: settings.model
      ? { url: 'https://model.example', name: 'scripted', max_calls: settings.maxCalls }
      : undefined,
    projects: [
      {
        id: PROJECT,
        url: SITE,
        environment: settings.environment,
        accounts: { member: { steps: signIn } },
        replay: { concurrency: settings.concurrency },
        guard: { merge: settings.merge },
        rollback: settings.rollback ? { service, preview: settings.preview } : undefined,
        ...(settings.contributors && {
          coldstart: { drift: settings.drift },
          // A conflict takes a real git, which can't run in virtual time.
          compass: { on: ['merge_request', 'failed_pipeline'] },
        }),
      },
    ],
  });
}

/** The real handlers, store and adapters, among stand-ins, with a journal of all that crosses between them. */
export async function buildWorld(seed, settings, clock) {
  database.exec('DELETE FROM records');
  const world = {
    ...{ seed, settings, clock, store, database },
    journal: [],
    logs: [],
    files: new Map(),
    blobs: { get: async (name) => world.files.get(name) },
    /** The passing fault that awaits a feature's next walk. */
    glitches: new Map(),
    /** Called at each moment that somebody could spoil. */
    onMoment() {},
    record(kind, text, facts) {
      const entry = { kind, text, at: Date.now(), process: clock.process(), ...facts };
      world.journal.push(entry);
      return entry;
    },
    issueOf: (feature) => world.gitlab.state.issues[Number.parseInt(feature.slice(1), 10) - 1],
  };
  world.weather = weatherOf(world, randomOf(seed, 'weather'));
  world.gitlab = simulatedGitLab(world);
  world.cloudRun = await simulatedCloudRun(world);
  world.queue = simulatedQueue(world, (to, body, retries) =>
    call(to, '/', body, { [RETRY_HEADER]: retries }),
  );
  world.fetch = (input, init) => network(world, input instanceof Request ? input : new Request(input, init));

  const config = configOf(settings, world.cloudRun.service.name);
  const parts = {
    ...{ config, forge, queue: world.queue },
    ...exposedState(world),
    runner: scriptedRunner(world, randomOf(seed, 'runner')),
    adviser: adviserOf(config, secrets),
    traffic: ({ rollback }) => rollback && world.cloudRun.traffic,
    pager: webhookPager(config, secrets),
    webhooks: gitlabWebhooks(secrets),
    openForSweep: async () => parts,
  };
  const functions = { webhook, examiner, replay, clerk, fixer, guard, coldstart, compass };
  const keepLog = jsonLog((line) => world.logs.push(line), redact);
  function log(severity, message, fields) {
    keepLog(severity, message, fields);
    if (fields?.error) world.record('log', `${message}: ${fields.error}`);
  }
  const call = (name, path, body = '{}', headers = {}) =>
    functions[name](parts)
      .find((route) => route.path === path)
      .handle({ body: Buffer.from(body), headers, log })
      .catch((error) => ({ status: 500, body: error.message }));

  /** Sends a webhook, as the weather allows. `heard` is set on the result once the service has answered 200. */
  world.announce = (payload) => {
    const { weather, queue } = world;
    const fate = { heard: false };
    const headers = { 'x-gitlab-token': secrets.PROOF_WEBHOOK_SECRET };
    const body = JSON.stringify(payload);
    async function send(ms) {
      await clock.sleep(ms);
      const reply = await clock.spawn(`webhook ${payload.object_kind}`, () =>
        call('webhook', '/', body, headers),
      );
      fate.heard ||= reply?.status === 200;
      fate.accepted ||= reply?.body.includes('"accepted":true');
      // In single file, somebody presses Resend.
      if (!reply && settings.singleFile) await send(0);
    }
    if (weather.happens('lost')) world.record('lost', `the ${payload.object_kind} webhook is lost`);
    else for (const ms of weather.copies()) clock.outside(() => queue.track(send(ms + weather.lateness())));
    return fate;
  };

  /** Cloud Scheduler, which calls again if it gets no answer. */
  world.tick = async () => {
    for (const [name, path] of [
      ['webhook', '/sweep'],
      ['replay', '/night'],
    ])
      while (!(await clock.spawn(`${name} ${path}`, () => call(name, path))));
  };

  return world;
}

function exposedState({ weather, files }) {
  return {
    store: {
      get: (...query) => weather.read(() => store.get(...query)),
      list: (...query) => weather.read(() => store.list(...query)),
      create: (kind, ...row) => weather.ownWrite(`store ${kind}`, () => store.create(kind, ...row)),
      replace: (kind, ...row) => weather.ownWrite(`store ${kind}`, () => store.replace(kind, ...row)),
    },
    blobs: {
      get: (name) => weather.read(() => files.get(name)),
      put: (name, bytes) =>
        weather.ownWrite('a blob', () => !files.has(name) && !!files.set(name, Buffer.from(bytes))),
    },
  };
}

/** All that the service can reach. No request leaves the process. */
function network(world, request) {
  const { weather, record, clock } = world;
  const { hostname, pathname } = new URL(request.url);
  const what = `${request.method} ${pathname.replace(/^\/api\/v4(\/projects\/\d+)?/, '')}`;
  const sent = () => clock.holdFor(() => request.json());
  switch (hostname) {
    case 'gitlab.example':
      return weather.request('GitLab', what, () => world.gitlab.serve(request, pathname));
    case 'pager.example':
      return weather.request('the pager', 'POST a page', async () => {
        const { text } = await sent();
        record('page', `paged: ${text.split('\n')[0]}`, { body: text });
        return new Response(null);
      });
    case 'model.example':
      return weather.read(async () => {
        const { messages } = await sent();
        record('prompt', 'asked the model', { body: JSON.stringify(messages) });
        const message = { content: JSON.stringify(modelReply(world, messages)) };
        return Response.json({ choices: [{ finish_reason: 'stop', message }] });
      });
    default:
      throw new Error(`The service tried to reach ${hostname}`);
  }
}
