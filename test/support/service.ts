import { expect, onTestFinished } from 'vitest';
import { clerk } from '../../functions/clerk/clerk.ts';
import { examiner } from '../../functions/examiner/examiner.ts';
import { replay } from '../../functions/replay/replay.ts';
import { webhook } from '../../functions/webhook/webhook.ts';
import { startGitLab } from '../../infra/demo/gitlab/gitlab.ts';
import { openHome } from '../../infra/local/home.ts';
import { listen } from '../../infra/local/listen.ts';
import { configSchema } from '../../shared/config/config.ts';
import { installedAt } from '../../shared/config/installation.ts';
import { gitlabForge } from '../../shared/forge/gitlab/forge.ts';
import { gitlabWebhooks } from '../../shared/forge/gitlab/webhooks.ts';
import { wrap } from '../../shared/function/wrapper.ts';
import { sentenceOf } from '../../shared/plan/write-sentence.ts';
import { RETRY_HEADER, taskBody } from '../../shared/queue/queue.ts';
import { unwalked } from '../../shared/runner/runner.ts';
import { folderWith } from './scratch.ts';

export const criteria = (feature, ...steps) =>
  `## Acceptance criteria\n- [ ] It works\n${[...steps, `See "${feature}"`].map((step) => `  - ${step}\n`).join('')}`;

/** Stands in for the browser. A check is about the text that its last step looks for, and holds unless `faults` says otherwise. */
function scriptedRunner(production) {
  return {
    readCommit: async () => ({ commit: production.commit, said: `/version names ${production.commit}` }),
    signIn: async () => ({ session: {} }),
    compare: async () => ({ changed: 0.5 }),
    async walk({ check: { steps } }) {
      const feature = steps.at(-1).text;
      production.walked.push(feature);
      const fault = production.faults[feature];
      const verdict = (Array.isArray(fault) ? fault.shift() : fault) ?? 'held';
      return {
        ...unwalked(verdict, verdict === 'held' ? undefined : production.reason),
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

/** The real handlers, store and GitLab adapter, with a queue that the test steps through and a scripted runner. */
export async function startService({ gitlab: settings, secret = 'token', ...more } = {}) {
  const gitlab = await startGitLab(settings);
  const project = { id: 'library/rooms', url: 'https://rooms.example', environment: 'production', ...more };
  const config = configSchema.parse({
    gitlab: { url: gitlab.url },
    board: { url: 'https://board.example' },
    projects: [project],
  });
  const production = {
    commit: gitlab.state.repository.head,
    faults: {},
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
  const environment = { PROOF_GITLAB_TOKEN: gitlab.token, PROOF_WEBHOOK_SECRET: secret };
  const forge = gitlabForge(config, environment);
  const parts = {
    config,
    store: fragile(home.store, 'create', 'replace'),
    blobs: fragile(home.blobs, 'put'),
    queue: fragile(queue, 'enqueue'),
    forge: (one) => fragile(forge(one), 'changeIssue', 'addNote', 'openIssue', 'uploadImage'),
    runner: scriptedRunner(production),
  };
  const log = (severity, message, fields) => logs.push({ severity, message, ...fields });
  const routes = { examiner: examiner(parts), replay: replay(parts), clerk: clerk(parts) };
  const hook = await listen(
    wrap(
      webhook({ ...parts, queue, webhooks: gitlabWebhooks(environment), openForSweep: async () => parts }),
      { name: 'webhook', log, trusts: async () => true },
    ),
  );
  gitlab.hooks.push({ url: hook.url, secret });
  await installedAt(home.store, project.id);
  onTestFinished(() => Promise.all([gitlab.close(), hook.close()]));

  async function deliver(task) {
    const headers = { [RETRY_HEADER]: String(task.retries) };
    await routes[task.to][0].handle({ body: Buffer.from(task.body), headers, log }).catch((error) => {
      log('ERROR', 'Request failed', { error: error.message });
      tasks.push({ ...task, retries: task.retries + 1 });
    });
  }

  /** Delivers each task that `wanted` picks, by default all that aren't delayed, until none is left. */
  async function drain(wanted = ({ delay }) => delay === 0) {
    for (let at = tasks.findIndex(wanted); at >= 0; at = tasks.findIndex(wanted))
      await deliver(tasks.splice(at, 1)[0]);
  }

  async function deploy(options = {}) {
    production.commit = options.sha ?? gitlab.state.repository.head;
    expect(
      await gitlab.send(gitlab.deploy({ environment: project.environment ?? null, ...options })),
    ).toEqual([200]);
    await drain();
  }

  const merge = (issue, more) =>
    gitlab.merge({ title: 'A change', description: issue && `Closes #${issue.iid}`, ...more });
  let nights = 0;
  return {
    ...home,
    ...{ gitlab, production, tasks, logs, crash, parts, hook, deliver, drain, deploy, merge },

    /** Opens an issue, merges it and deploys it. */
    async ship(description, fields) {
      const issue = gitlab.openIssue('A feature', description, fields);
      merge(issue);
      await deploy();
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
