import { makePlan } from '../../functions/coldstart/plan/make-plan.ts';
import { projectOf } from '../../functions/coldstart/plan/project.ts';
import { snapshotOf } from '../../functions/coldstart/plan/snapshot.ts';
import { folderCheckout } from '../../infra/cli/coldstart/folder.ts';
import { openMergeRequest, push } from '../../infra/demo/gitlab/merging.ts';
import { users } from '../../infra/demo/gitlab/state.ts';
import { folderWith } from './scratch.ts';
import { startService } from './service.ts';

export const fenced = (...lines) => `\`\`\`sh\n${lines.join('\n')}\n\`\`\`\n`;
export const readme = (needs = '', ...commands) =>
  `# App\n\n## Setup\n\n${needs}\n\n${fenced(...(commands.length > 0 ? commands : ['npm install', 'npm test']))}`;
export const manifest = (scripts = {}, more = {}) =>
  JSON.stringify({ name: 'app', scripts: { test: 'node test.js', ...scripts }, ...more });

export async function planOf(files) {
  const project = await projectOf(await snapshotOf(folderCheckout(folderWith(files))));
  const { setup, leftOut } = makePlan(project);
  return { project, setup, leftOut, ...setup, runs: setup.steps.map(({ run }) => run) };
}

/** What run.sh prints for this many steps, of which the last fails with these lines, if there are any. */
export function logOf(steps, ...error) {
  const lines = Array.from({ length: steps }, (_, at) => [
    `COLDSTART STEP ${at + 1} START`,
    ...(error.length > 0 && at + 1 === steps
      ? [...error, `COLDSTART STEP ${steps} FAIL exit 1`]
      : [`COLDSTART STEP ${at + 1} OK tests ran`]),
  ]);
  return [...lines.flat(), error.length > 0 ? '' : 'COLDSTART DONE'].join('\n');
}

/** A service with Cold Start on, and a developer's open merge request that has these files. */
export async function startColdStart(files, { fields, ...settings } = {}) {
  const service = await startService({ coldstart: {}, ...settings });
  const { gitlab, drain, comment } = service;
  const { state } = gitlab;
  const pushTo = (branch, edits) =>
    push(
      state,
      branch,
      state.repository.commit('A change', [state.branches.get(branch) ?? state.repository.head], edits),
    );
  const gone = Object.keys(state.repository.filesAt(state.repository.head)).map((path) => [path, null]);
  pushTo('feature', { ...Object.fromEntries(gone), ...files });
  const asked = openMergeRequest(state, {
    title: 'A feature',
    description: '',
    source_branch: 'feature',
    author: users.developer,
    ...fields,
  });
  const all = () => state.mergeRequests.filter(({ labels }) => labels.includes('cold-start'));
  const ours = () => all().at(-1);
  return {
    ...service,
    asked,
    all,
    ours,
    pushTo,
    files: () => state.repository.filesAt(ours().sha),
    changed: () => Object.keys(state.repository.editsBetween(asked.sha, ours().sha)).sort(),
    say: (words, on = asked, user = users.developer) => comment(on, user, `@cold-start ${words}`),
    notes: (on = ours()) =>
      gitlab
        .botNotes(on)
        .map(({ body }) => body)
        .join('\n'),
    async finish(log, { name = 'coldstart:verify', passed = log.includes('COLDSTART DONE') } = {}) {
      const status = passed ? 'success' : 'failed';
      await gitlab.send(gitlab.test(ours(), { status, jobs: [{ name, status, log }] }));
      await drain();
    },
  };
}
