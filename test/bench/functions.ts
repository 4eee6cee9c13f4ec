import { execFileSync } from 'node:child_process';
import { request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { acts } from '../../infra/demo/acts.ts';
import { openMergeRequest, push } from '../../infra/demo/gitlab/merging.ts';
import { users } from '../../infra/demo/gitlab/state.ts';
import { setScene } from '../../infra/demo/scene.ts';
import { listen } from '../../infra/local/listen.ts';
import { FIX_BRANCHES } from '../../shared/fix/records.ts';
import setup from '../support/global-setup.ts';
import { functionTable, startAsTheImageDoes } from '../support/image.ts';
import { freePort } from '../support/ports.ts';
import { duration, folderOf, header, median, row, scratch } from './measure.ts';
import { generatedProject } from './projects.ts';

const isOpen = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(socket.destroy())).on('error', () => resolve());
  });

/** Stands where Cloud Run would: it starts the function at its first request, and times each one. */
async function scaledToZero(name, environment) {
  const [port, taken] = [await freePort(), []];
  let [server, ready] = [];
  async function start() {
    server = startAsTheImageDoes(name, port, environment());
    for (const stream of [server.stdout, server.stderr]) stream.resume();
    while (!(await isOpen(port))) await setTimeout(5);
  }
  const front = await listen(async (request, response) => {
    const [began, at] = [performance.now(), taken.push(undefined) - 1];
    response.on('finish', () => {
      taken[at] = (performance.now() - began) / 1000;
    });
    ready ??= start();
    await ready;
    const { method, url: path, headers } = request;
    const pass = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    request.pipe(httpRequest({ host: '127.0.0.1', port, method, path, headers, agent: false }, pass));
  });
  return { url: front.url, taken, close: () => Promise.all([server?.kill(), front.close()]) };
}

/** Asks Compass, Cold Start and the guard about a merge request of a project of this size, and the two public functions too. */
async function askAround({ gitlab, google }, functions, quiet, size) {
  const { state } = gitlab;
  const { files, edit } = generatedProject('TypeScript', size);
  const branch = `work-${state.mergeRequests.length}`;
  state.repository.head = state.repository.commit('Grow', [state.repository.head], {
    ...files,
    'README.md': '## Setup\n\n```sh\nnpm test\n```',
  });
  push(state, branch, state.repository.commit('Change', [state.repository.head], edit(0, '20')));
  const about = { title: 'Work', description: '', author: users.developer };
  const work = openMergeRequest(state, { ...about, source_branch: branch });
  for (const words of ['impact', 'verify']) {
    await gitlab.comment(work, users.developer, `@proof-bot ${words}`);
    await quiet();
  }
  if (gitlab.botNotes(work).length < 2) throw new Error('A comment got no answer');

  const fixBranch = `${FIX_BRANCHES}${branch}`;
  const edits = Object.keys(files)
    .slice(0, size / 20)
    .map((path) => [path, `${files[path]}\n`]);
  push(state, fixBranch, state.repository.commit('Mend', [state.repository.head], Object.fromEntries(edits)));
  const fix = openMergeRequest(state, { ...about, source_branch: fixBranch });
  await gitlab.send(gitlab.test(fix)).then(quiet);
  if (gitlab.botNotes(fix).length === 0) throw new Error('The guard wrote no note');

  const steps = Array(size > 100 ? 99 : 2).fill({ do: 'expect_text', text: 'Booked' });
  const body = JSON.stringify({ checks: Array(size > 100 ? 50 : 1).fill({ criterion: 'It works', steps }) });
  const replies = [
    await fetch(functions.validate.url, {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json' },
    }),
    await fetch(functions.board.url, {
      headers: { authorization: `Bearer ${google.idToken(functions.board.url)}` },
    }),
  ];
  for (const reply of replies)
    if (!reply.ok || !(await reply.text())) throw new Error(`${reply.url} answered ${reply.status}`);
}

/** Every function by the image's command, on Firestore's emulator: through the demo's loop, and then on larger work. */
export default async function functionsBench() {
  const provided = new Map();
  const stopEmulator = await setup({ provide: (name, value) => provided.set(name, value) });
  if (!provided.get('firestore')) return stopEmulator();
  const [scene, functions, NODE_COMPILE_CACHE] = [await setScene(), {}, scratch()];
  const { gitlab, google, issues } = scene;
  Object.assign(scene.config.projects[0], { compass: {}, coldstart: {} });
  const config = join(folderOf({ 'proof.yml': JSON.stringify(scene.config) }), 'proof.yml');
  const environment = () => ({
    ...{ ...process.env, ...google.environment, ...scene.secrets, NODE_COMPILE_CACHE },
    ...{
      PROOF_CONFIG: config,
      GOOGLE_CLOUD_PROJECT: 'demo-bench',
      FIRESTORE_EMULATOR_HOST: provided.get('firestore'),
    },
    ...Object.fromEntries(
      Object.entries(functions).map(([name, { url }]) => [`PROOF_${name.toUpperCase()}_URL`, url]),
    ),
  });
  for (const name of Object.keys(functionTable)) functions[name] = await scaledToZero(name, environment);
  execFileSync(process.execPath, ['dist/infra/gcp/compile.js'], { env: environment() });
  // The emulator's own first answer is slow, and is no part of ours.
  const documents = `http://${provided.get('firestore')}/v1/projects/demo-bench/databases/(default)/documents/any`;
  while (!(await fetch(documents, { method: 'POST', body: '{}' }).catch(() => false))) await setTimeout(100);
  async function quiet() {
    while (google.unfinished() > 0) await setTimeout(50);
  }
  const collect = () => Object.values(functions).map(({ taken }) => taken.splice(0));

  const { url } = functions.webhook;
  await fetch(`${url}/sweep`, {
    method: 'POST',
    headers: { authorization: `Bearer ${google.idToken(url)}` },
  });
  scene.hookUp(url);
  for (const { play } of acts) await play({ ...scene, tell() {}, quiet }).then(quiet);
  for (let round = 0; round < 3; round++) await askAround(scene, functions, quiet, 100);
  const small = collect();

  for (let count = 0; count < 30; count++)
    gitlab.merge({ title: `Closes #${gitlab.openIssue(issues[0].title, issues[0].description).iid}` });
  await gitlab.send(await scene.deploy()).then(quiet);
  await askAround(scene, functions, quiet, 10_000);
  const large = collect();

  header('Function', 'Cold', 'Warm', 'Slowest on large work');
  for (const [at, name] of Object.keys(functions).entries()) {
    const [cold, ...warm] = small[at];
    const cells = [cold, median(warm), large[at].toSorted((a, b) => b - a)[0]];
    row(name, ...cells.map((seconds) => (seconds ? duration(seconds) : '')));
  }
  await Promise.all([scene, ...Object.values(functions)].map((part) => part.close()));
  stopEmulator();
}
