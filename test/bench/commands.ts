import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { setScene } from '../../infra/demo/scene.ts';
import { repositoryIn } from '../support/git.ts';
import { freePort } from '../support/ports.ts';
import { header, median, PROOF, row, scratch, timed } from './measure.ts';

const ms = (seconds) => `${Math.round(seconds * 1000)} ms`;

/** Medians of Node commands, run turn about. */
async function medians(rounds, cwd, ...commands) {
  const times = commands.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, args] of commands.entries()) times[index].push((await timed(args, { cwd })).seconds);
  return times.map(median);
}

async function validateRows() {
  const folder = scratch();
  const steps = [
    { do: 'goto', path: '/rooms' },
    { do: 'click', target: { role: 'button', name: 'Book' } },
    { do: 'expect_text', text: 'Booked' },
  ];
  const files = {
    'plan.json': JSON.stringify({
      checks: [{ criterion: 'Booking works', time_zone: 'Asia/Kolkata', steps }],
    }),
    'issue.md':
      '## Acceptance criteria\n- Booking works\n  - Open /rooms\n  - Click "Book"\n  - See "Booked"',
    'largest.json': JSON.stringify({
      checks: Array(50).fill({ criterion: 'Booking works', steps: Array(33).fill(steps).flat() }),
    }),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const [bare, ...times] = await medians(
    21,
    folder,
    ['-e', '0'],
    ...Object.keys(files).map((name) => [PROOF, 'validate', name]),
  );
  row('`node -e 0`', ms(bare));
  for (const [index, name] of Object.keys(files).entries())
    row(`\`proof validate ${name}\``, `${ms(times[index])}, ${(times[index] / bare).toFixed(1)}x`);
}

async function guardRow() {
  const paths = Array.from({ length: 3000 }, (_, number) => `src/part-${number % 50}/file-${number}.ts`);
  const filled = (word) => Object.fromEntries(paths.map((path) => [path, `${word} ${path}\n`.repeat(20)]));
  const { folder, commit } = repositoryIn(scratch(), filled('before'));
  commit(filled('after'));
  const times = [];
  for (let round = 0; round < 11; round++)
    times.push((await timed([PROOF, 'guard', '--base', 'main'], { cwd: folder }, 1)).seconds);
  row('`proof guard`, 3,000 changed files', ms(median(times)));
}

/** Fifty new events a second at `proof serve`, from its first roll's start until the last issue is told. */
async function webhookRow() {
  const [scene, folder, port] = [await setScene(), scratch(), await freePort()];
  const { gitlab, issues } = scene;
  writeFileSync(join(folder, 'proof.yml'), JSON.stringify(scene.config));
  const server = spawn(process.execPath, [PROOF, 'serve', '--port', port, '--board-port', 0], {
    cwd: folder,
    env: { ...process.env, ...scene.secrets, ...scene.google.environment },
    stdio: 'ignore',
  });
  const url = `http://127.0.0.1:${port}/webhook`;
  while (!(await fetch(url).catch(() => false))) await setTimeout(100);

  scene.hookUp(url);
  for (let count = 0; count < 30; count++) {
    issues.push(gitlab.openIssue(issues[0].title, issues[0].description));
    gitlab.merge({ title: `Closes #${issues.at(-1).iid}` });
  }
  const deploy = await scene.ship();
  await gitlab.send(deploy);
  const answers = [];
  while (gitlab.botNotes(issues.at(-1)).length === 0) {
    const start = performance.now();
    answers.push(
      gitlab
        .send({ ...deploy, deployment_id: 10_000 + answers.length })
        .then(() => (performance.now() - start) / 1000),
    );
    await setTimeout(20);
  }
  const times = (await Promise.all(answers)).sort((a, b) => a - b);
  row(
    `The webhook during a roll (${times.length} events)`,
    `${ms(median(times))}; p99 ${ms(times[Math.floor(times.length * 0.99)])}; slowest ${ms(times.at(-1))}`,
  );
  server.kill();
  await scene.close();
}

export default async function commandsBench({ rounds }) {
  header('What', 'Median');
  await validateRows();
  await guardRow();
  const [demo] = await medians(rounds, scratch(), [PROOF, 'demo', '--once']);
  row('`proof demo --once`', `${demo.toFixed(1)} s`);
  await webhookRow();
}
