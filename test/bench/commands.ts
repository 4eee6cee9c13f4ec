import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { setScene } from '../../infra/demo/scene.ts';
import { openHome } from '../../infra/local/home.ts';
import { listen } from '../../infra/local/listen.ts';
import { repositoryIn } from '../support/git.ts';
import { fillHome } from '../support/large-home.ts';
import { freePort } from '../support/ports.ts';
import {
  commandHeader,
  commandRow,
  duration,
  folderOf,
  median,
  PROOF,
  planFolder,
  row,
  scratch,
} from './measure.ts';
import { lightSite } from './sites.ts';

const times = (count, make) => Array.from({ length: count }, (_, number) => make(number));

async function validating() {
  const steps = [
    { do: 'goto', path: '/rooms' },
    { do: 'click', target: { role: 'button', name: 'Book' } },
    { do: 'expect_text', text: 'Booked' },
  ];
  const issue =
    '## Acceptance criteria\n- Booking works\n  - Open /rooms\n  - Click "Book"\n  - See "Booked"';
  const issues = times(1000, (number) => `${number}.md`);
  const cwd = folderOf({
    'plan.json': JSON.stringify(steps),
    'largest.json': JSON.stringify({
      checks: Array(50).fill({ criterion: 'Booking works', steps: Array(33).fill(steps).flat() }),
    }),
    ...Object.fromEntries(issues.map((name) => [name, issue])),
  });
  await commandRow('one plan', 'validate plan.json', { cwd });
  await commandRow('the largest plan', 'validate largest.json', { cwd });
  await commandRow('1,000 issues', `validate ${issues.join(' ')}`, { cwd });
}

async function browsing() {
  const site = await lightSite('server-rendered', 0);
  for (const count of [1, 50]) {
    const [cwd, label] = [
      planFolder(times(count, site.stepsOf)),
      count === 1 ? 'one check' : `${count} checks`,
    ];
    const rounds = count === 1 ? 5 : 1;
    await commandRow(label, `run plans --url ${site.url}`, { cwd, rounds });
    await commandRow(label, `replay --url ${site.url}`, { cwd, rounds });
    await commandRow(`those rolls of ${label}`, 'verify', { cwd });
  }
  const rows = times(2000, (number) => `<tr><td>Room ${number}<td><a href="/${number}">Book ${number}</a>`);
  const long = await listen((_, response) => response.end(`<!doctype html><table>${rows.join('')}</table>`));
  await commandRow('a small page', `outline ${site.url}/shelves/1`, { cwd: scratch(), shows: 'link' });
  await commandRow('a table of 2,000 rows', `outline ${long.url}`, {
    cwd: scratch(),
    shows: 'Book 1',
    rounds: 3,
  });
  await Promise.all([site.close(), long.close()]);
}

async function reading() {
  for (const [plans, rolls] of [
    [3, 3],
    [2000, 10_000],
  ]) {
    const [cwd, label] = [
      scratch(),
      `${plans.toLocaleString('en')} plans, ${rolls.toLocaleString('en')} rolls`,
    ];
    await fillHome(openHome(join(cwd, '.proof')), { plans, rolls });
    await commandRow(label, 'status', { cwd, shows: 'library/rooms' });
    await commandRow(label, 'verify', { cwd, shows: 'nothing is changed', rounds: 3 });
    const [home, saved] = [join(cwd, '.proof'), scratch()];
    const before = () => {
      rmSync(home, { recursive: true });
      cpSync(saved, home, { recursive: true });
    };
    cpSync(home, saved, { recursive: true });
    // A file is known by its path from the home, so these name the plans that fillHome made.
    const all = times(plans, (number) => `.proof/issue-${number + 1}`).join(' ');
    await commandRow(`all of ${label}`, `retire ${all}`, { cwd, before, shows: 'Retired', rounds: 3 });
  }
}

async function guarding() {
  for (const count of [1, 3000]) {
    const paths = times(count, (number) => `src/part-${number % 50}/file-${number}.ts`);
    const filled = (word) => Object.fromEntries(paths.map((path) => [path, `${word} ${path}\n`.repeat(20)]));
    const { folder: cwd, commit } = repositoryIn(scratch(), filled('before'));
    commit(filled('after'));
    const label = count === 1 ? 'one file' : '3,000 files';
    await commandRow(label, 'guard --base main', { cwd, status: count === 1 ? 0 : 1 });
  }
}

/** For a command that stays up. `start` resolves at its first answer, to the way to stop it. */
async function serverRow(command, label, start) {
  const [taken, env] = [[], { ...process.env, XDG_CACHE_HOME: scratch() }];
  for (let round = 0; round <= 5; round++) {
    const began = performance.now();
    const stop = await start(env);
    taken.push((performance.now() - began) / 1000);
    await stop();
  }
  row(`\`${command}\``, label, duration(taken[0]), duration(median(taken.slice(1))), '');
}

async function serving() {
  const scene = await setScene();
  await scene.deploy();
  const cwd = folderOf({ 'proof.yml': JSON.stringify({ ...scene.config, model: undefined }) });
  const settings = { ...scene.secrets, ...scene.google.environment };
  const empty = scratch();
  const before = () => rmSync(join(empty, 'proof.yml'), { force: true });
  await commandRow('an empty folder', `init --project a/b --url ${scene.run.url}`, { cwd: empty, before });
  await commandRow("the demo's project", 'doctor', { cwd, env: settings, shows: 'Cloud Run' });

  for (const [command, ...more] of [['serve', '--board-port', 0], ['board']])
    await serverRow(command, 'to its first answer', async (env) => {
      const port = await freePort();
      const options = { cwd, env: { ...env, ...settings }, stdio: 'ignore' };
      const server = spawn(process.execPath, [PROOF, command, '--port', port, ...more], options);
      while (!(await fetch(`http://127.0.0.1:${port}`).catch(() => false))) await setTimeout(5);
      return () => server.kill() && once(server, 'exit');
    });
  await serverRow('mcp', 'to its list of tools', async (env) => {
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [PROOF, 'mcp'],
        cwd,
        env,
        stderr: 'ignore',
      }),
    );
    await client.listTools();
    return () => client.close();
  });
  await scene.close();
}

/** Every command but those for contributors. */
export default async function commandsBench() {
  commandHeader();
  for (const part of [validating, browsing, reading, guarding, serving]) await part();
  await commandRow('the whole loop', 'demo --once', { cwd: scratch(), rounds: 1 });
}
