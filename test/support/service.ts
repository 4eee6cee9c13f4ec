import { expect, onTestFinished } from 'vitest';
import { webhookPager } from '../../functions/clerk/alerts.ts';
import { clerk } from '../../functions/clerk/clerk.ts';
import { coldstart } from '../../functions/coldstart/coldstart.ts';
import { compass } from '../../functions/compass/compass.ts';
import { examiner } from '../../functions/examiner/examiner.ts';
import { fixer } from '../../functions/fixer/fixer.ts';
import { guard } from '../../functions/guard/guard.ts';
import { replay } from '../../functions/replay/replay.ts';
import { webhook } from '../../functions/webhook/webhook.ts';
import { startGitLab } from '../../infra/demo/gitlab/gitlab.ts';
import { writeFederationFiles } from '../../infra/demo/google/federation.ts';
import { startGoogle } from '../../infra/demo/google/google.ts';
import { startRunService } from '../../infra/demo/google/run.ts';
import { startModel } from '../../infra/demo/model.ts';
import { startPager } from '../../infra/demo/pager.ts';
import { openHome } from '../../infra/local/home.ts';
import { listen } from '../../infra/local/listen.ts';
import { configSchema } from '../../shared/config/config.ts';
import { installedAt } from '../../shared/config/installation.ts';
import { gitlabForge } from '../../shared/forge/gitlab/forge.ts';
import { gitlabJobTokens } from '../../shared/forge/gitlab/jobs.ts';
import { gitlabWebhooks } from '../../shared/forge/gitlab/webhooks.ts';
import { wrap } from '../../shared/function/wrapper.ts';
import { adviserOf } from '../../shared/model/adviser.ts';
import { sentenceOf } from '../../shared/plan/write-sentence.ts';
import { RETRY_HEADER, taskBody } from '../../shared/queue/queue.ts';
import { unwalked } from '../../shared/runner/runner.ts';
import { connectCloudRun } from '../../shared/traffic/connect.ts';
import { folderWith } from './scratch.ts';

export const criteria = (feature, ...steps) =>
  `## Acceptance criteria\n- [ ] It works\n${[...steps, `See "${feature}"`].map((step) => `  - ${step}\n`).join('')}`;

/**
 * Stands in for the browser. A check is about the text that its last step looks for. It holds unless
 * `faults` says otherwise of production as a whole, or `bugs` of the commit that answers.
 */
function scriptedRunner(production, run) {
  const commitAt = ({ url }) => (run ? run.revisionAt(url)?.app.commit : production.commit);
  return {
    readCommit: async ({ site }) => ({ commit: commitAt(site), said: `/version names ${commitAt(site)}` }),
    signIn: async () => ({ session: {} }),
    compare: async () => ({ changed: 0.5 }),
    async walk({ site, check: { steps } }) {
      const feature = steps.at(-1).text ?? 'a look';
      production.walked.push(feature);
      await production.onWalk?.(site, steps);
      const fault = production.faults[feature] ?? production.bugs[commitAt(site)]?.[feature];
      const outcome = (Array.isArray(fault) ? fault.shift() : fault) ?? 'held';
      const { verdict, ...more } = typeof outcome === 'string' ? { verdict: outcome } : outcome;
      return {
        ...unwalked(verdict, verdict === 'held' ? undefined : production.reason),
        ...more,
        steps: steps.map((step) => ({
          sentence: sentenceOf(step),
          ok: verdict === 'held' || step !== steps.at(-1),
          frame: 0,
        })),
        frames: [btoa(`${feature} ${verdict}`)],
      };
    },
  };
}

/** Cloud Run behind Google's own client, signed in as a GitLab job would be. */
async function startCloudRun() {
  const run = await startRunService('rooms');
  run.state.reconcileMs = 0;
  const google = await startGoogle(run);
  onTestFinished(() => Promise.all([run.close(), google.close()]));
  const environment = {
    PROOF_RUN_ENDPOINT: google.url,
    GOOGLE_APPLICATION_CREDENTIALS: writeFederationFiles(folderWith(), google.url),
  };
  return { run, google, environment };
}

/** The real handlers, store and GitLab adapter, with a queue that the test steps through and a scripted runner. */
export async function startService({
  gitlab: settings,
  secret = 'token',
  rollback,
  model: replyTo,
  limits,
  ...more
} = {}) {
  const gitlab = await startGitLab(settings);
  const pager = await startPager();
  const model = replyTo && (await startModel(replyTo));
  const { run, google, ...cloud } = rollback ? await startCloudRun() : {};
  const project = {
    id: 'library/rooms',
    url: 'https://rooms.example',
    environment: 'production',
    rollback: rollback && { service: run.name, ...rollback },
    ...more,
  };
  const config = configSchema.parse({
    gitlab: { url: gitlab.url },
    board: { url: 'https://board.example' },
    alerts: { webhook: '[[secret.PAGER]]' },
    model: model && { url: model.url, name: 'scripted', ...limits },
    projects: [project],
  });
  const production = {
    commit: gitlab.state.repository.head,
    faults: {},
    bugs: {},
    walked: [],
    reason: 'It is not there',
  };
  const [tasks, names, logs] = [[], new Set(), []];
  const queue = {
    async enqueue(to, task, delay = 0) {
      const body = taskBody(to, task);
      if (!names.has(to + body)) tasks.push({ to, body, delay, retries: 0 });
      names.add(to + body);
    },
  };

  // While `crash.writes` counts down, the write that reaches 0 throws, before or after taking effect.
  const crash = { writes: -1, afterwards: false };
  const fragile = (part, ...writes) => ({
    ...part,
    ...Object.fromEntries(
      writes.map((name) => [
        name,
        async (...values) => {
          const crashes = values[0] !== 'leases' && crash.writes-- === 0;
          const result = crashes && !crash.afterwards ? undefined : await part[name](...values);
          if (crashes) throw new Error('Crash');
          return result;
        },
      ]),
    ),
  });
  const home = openHome(folderWith());
  const environment = {
    PROOF_GITLAB_TOKEN: gitlab.token,
    PROOF_WEBHOOK_SECRET: secret,
    PROOF_SECRET_PAGER: pager.url,
    ...cloud.environment,
  };
  const traffic = connectCloudRun(environment);
  const forge = gitlabForge(config, environment);
  const parts = {
    config,
    store: fragile(home.store, 'create', 'replace'),
    blobs: fragile(home.blobs, 'put'),
    queue: fragile(queue, 'enqueue'),
    forge(one) {
      const real = forge(one);
      const code = fragile(real.code, 'commit', 'openMergeRequest', 'merge');
      return { ...fragile(real, 'changeIssue', 'addNote', 'editNote', 'openIssue', 'uploadImage'), code };
    },
    adviser: adviserOf(config, environment),
    runner: scriptedRunner(production, run),
    traffic: (one) => traffic(one) && fragile(traffic(one), 'route'),
    pager: webhookPager(config, environment),
  };
  const log = (severity, message, fields) => logs.push({ severity, message, ...fields });
  const routes = {
    examiner: examiner(parts),
    replay: replay(parts),
    clerk: clerk(parts),
    fixer: fixer(parts),
    guard: guard(parts),
    coldstart: coldstart(parts),
    compass: compass(parts),
  };
  const hook = await listen(
    wrap(
      webhook({
        ...parts,
        queue,
        webhooks: gitlabWebhooks(environment),
        jobTokens: gitlabJobTokens(config),
        openForSweep: async () => parts,
      }),
      { name: 'webhook', log, trusts: async () => true },
    ),
  );
  gitlab.hooks.push({ url: hook.url, secret });
  await installedAt(home.store, project.id);
  onTestFinished(() => Promise.all([gitlab.close(), hook.close(), pager.close(), model?.close()]));

  async function deliver(task) {
    const headers = { [RETRY_HEADER]: String(task.retries) };
    const call = { body: Buffer.from(task.body), headers, log };
    const { status } = await routes[task.to][0].handle(call).catch(() => ({ status: 500 }));
    if (status !== 200) tasks.push({ ...task, retries: task.retries + 1 });
  }

  /** Delivers each task that `wanted` picks, by default all that aren't delayed, until none is left. */
  async function drain(wanted = ({ delay }) => delay === 0) {
    for (let at = tasks.findIndex(wanted); at >= 0; at = tasks.findIndex(wanted))
      await deliver(tasks.splice(at, 1)[0]);
  }

  /** Deploys, and sends the webhook. `bugs` are the commit's own. */
  async function release({ bugs, labels, ...options } = {}) {
    const commit = options.sha ?? gitlab.state.repository.head;
    production.commit = commit;
    production.bugs[commit] = bugs;
    await run?.deploy({ commit }, labels ?? { commit });
    expect(
      await gitlab.send(gitlab.deploy({ environment: project.environment ?? null, ...options })),
    ).toEqual([200]);
  }

  async function deploy(options) {
    await release(options);
    await drain();
  }

  const merge = (issue, more) =>
    gitlab.merge({ title: 'A change', description: issue && `Closes #${issue.iid}`, ...more });
  let nights = 0;
  return {
    ...home,
    ...{
      gitlab,
      production,
      tasks,
      logs,
      crash,
      parts,
      hook,
      deliver,
      drain,
      release,
      deploy,
      merge,
      run,
      google,
      model,
    },
    pages: pager.pages,
    closePager: pager.close,

    /** Opens an issue, merges it and deploys it. */
    async ship(description, fields, options) {
      const issue = gitlab.openIssue('A feature', description, fields);
      merge(issue);
      await deploy(options);
      return issue;
    },
    async night() {
      await queue.enqueue('replay', {
        about: 'night',
        project: project.id,
        date: `2027-02-${10 + nights++}`,
        turn: 0,
      });
      await drain();
    },
    async comment(...call) {
      await gitlab.comment(...call);
      await drain();
    },
    /** State, labels, and the first words of each of our notes. */
    story: (issue) =>
      [
        issue.state,
        ...issue.labels,
        ...gitlab.botNotes(issue).map(({ body }) => /^\*\*(.*?)\.?\*\*/.exec(body)[1]),
      ].join(', '),
    lastNote: (issue) => gitlab.botNotes(issue).at(-1),
  };
}
