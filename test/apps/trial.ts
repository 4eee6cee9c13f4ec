import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { header, median, PROOF, row, scratch } from '../bench/measure.ts';
import { giteaUser, startGitea } from './gitea.ts';
import { startNodeRed } from './node-red.ts';
import { startProxy } from './proxy.ts';

const { values } = parseArgs({
  options: {
    gitea: { type: 'string' },
    'node-red': { type: 'string' },
    runs: { type: 'string', default: '20' },
  },
});

/** Each fault, and how the sentence of the step that it must stop begins. */
const apps = {
  gitea: {
    start: startGitea,
    options: ['--config', join(import.meta.dirname, 'gitea/proof.yml')],
    faults: [
      [
        'Creating a repository answers 500',
        { request: /^POST \/repo\/create/, status: 500, body: 'Oops' },
        'failed',
        'See link "Initial commit"',
      ],
      [
        'The archive is gone',
        { request: /\/archive\//, status: 404, body: 'Gone' },
        'failed',
        'Download link',
      ],
      [
        'A button is renamed',
        { request: /^GET .*\/issues\/new/, replace: ['Create Issue', 'Create Ticket'] },
        'failed',
        'Click button "Create Issue"',
      ],
      [
        'The issue is never saved',
        {
          request: /^POST .*\/issues\/new/,
          status: 200,
          headers: { 'content-type': 'application/json' },
          body: '{}',
        },
        'failed',
        'See heading',
      ],
      [
        "The issue's text is garbled",
        { request: /^GET .*\/issues\/1$/, replace: ['地图', 'åœ°å›¾'] },
        'failed',
        'See "地图',
      ],
      [
        'A sheet covers the page',
        {
          request: /^GET \/repo\/create/,
          replace: ['</body>', '<div style="position:fixed;inset:0;z-index:9999"></div>'],
        },
        'failed',
        'Fill "Repository Name"',
      ],
      [
        'A visitor is offered Settings',
        { request: /^GET \/tester$/, replace: ['<footer', '<a href="/user/settings">Settings</a><footer'] },
        'failed',
        'Don\'t see link "Settings"',
      ],
      [
        'Signing in is refused',
        { request: /^POST \/user\/login/, status: 403, body: 'No' },
        'not_checked',
        'no step',
      ],
    ],
  },
  'node-red': {
    start: startNodeRed,
    options: [],
    reset: (url) =>
      fetch(`${url}/flows`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: '[{"id":"first","type":"tab","label":"First"}]',
      }),
    faults: [
      [
        'Deploying answers 500',
        { request: /^POST \/flows/, status: 500, body: 'Oops' },
        'failed',
        'See "Successfully deployed"',
      ],
      [
        'Deploying says yes and does nothing',
        {
          request: /^POST \/flows/,
          status: 200,
          headers: { 'content-type': 'application/json' },
          body: '{"rev":"1"}',
        },
        'failed',
        'Request',
      ],
      ['The flow answers with other data', { request: /room=7/, replace: ['7', '17'] }, 'failed', 'Request'],
      [
        'A menu item is renamed',
        { request: /^GET \/locales\/editor/, replace: ['"export":"Export"', '"export":"Share"'] },
        'failed',
        'Click text "Export"',
      ],
    ],
  },
};

/** One `proof run`, and the worst of its checks. */
async function run(name, url, home) {
  await apps[name].reset?.(url);
  const start = performance.now();
  const env = { ...process.env, PROOF_SECRET_PASSWORD: giteaUser.password };
  const args = [
    PROOF,
    'run',
    join(import.meta.dirname, name, 'plan.yml'),
    '--url',
    url,
    '--home',
    home,
    '--json',
    ...apps[name].options,
  ];
  const {
    plans: [{ verdict, checks }],
  } = await json(spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'ignore'] }).stdout);
  const worst = checks.find((check) => check.verdict === verdict);
  return {
    verdict,
    steps: checks.flatMap(({ steps }) => steps).length,
    stoppedAt: worst.steps.find(({ ok }) => !ok)?.sentence ?? 'no step',
    reason: worst.reason ?? checks.find(({ flaky }) => flaky)?.other_try.reason,
    flaky: checks.some(({ flaky }) => flaky),
    seconds: (performance.now() - start) / 1000,
  };
}

const names = Object.keys(apps).filter((name) => values[name]);
if (names.length === 0) throw new Error('Name a program: --gitea PATH/gitea, --node-red PATH/red.js');
for (const name of names) {
  const [proxy, home] = [await startProxy(), scratch()];
  const app = await apps[name].start(values[name], proxy.url);
  proxy.port = new URL(app.url).port;

  const runs = [];
  while (runs.length < Number(values.runs)) runs.push(await run(name, proxy.url, home));
  const wrong = runs.filter(({ verdict, flaky }) => verdict !== 'held' || flaky);
  header('App', 'Steps', 'Runs', 'Held', 'Flaky', 'Median');
  row(
    name,
    runs[0].steps,
    runs.length,
    runs.filter(({ verdict }) => verdict === 'held').length,
    runs.filter(({ flaky }) => flaky).length,
    `${median(runs.map(({ seconds }) => seconds)).toFixed(1)} s`,
  );

  header('Planted fault', 'Verdict', 'Stopped at', 'Right');
  for (const [title, fault, verdict, step] of apps[name].faults) {
    proxy.fault = fault;
    const result = await run(name, proxy.url, home);
    const right = result.verdict === verdict && result.stoppedAt.startsWith(step) && !result.flaky;
    row(title, result.verdict, result.stoppedAt, right ? 'yes' : 'NO');
    if (!right) wrong.push(result);
  }
  await app.close();
  for (const result of wrong) console.error(result);
  if (wrong.length > 0) process.exitCode = 1;
}
process.exit();
