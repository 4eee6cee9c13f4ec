import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { acts } from '../../infra/demo/acts.ts';
import { writeFederationFiles } from '../../infra/demo/google/federation.ts';
import { setScene } from '../../infra/demo/scene.ts';
import { listen } from '../../infra/local/listen.ts';
import { proof, startProof } from '../support/command.ts';
import { folderWith } from '../support/scratch.ts';
import {
  ANY_PORTS,
  eventually,
  expectSmallRecords,
  givenUp,
  quantile,
  report,
  seeded,
  serving,
  sized,
  unfinished,
  verified,
} from './rig.ts';

const KILLS = Number(process.env.KILLS ?? sized(3, 50));
const PLAYED = acts.slice(0, sized(1, 5));
/** GitLab goes on with a write for this long after its sender has died, which is longer than a restart. */
const LATE_MS = 2500;

function processesUsing(folder) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(folder);
    } catch {
      return false;
    }
  });
}

/**
 * Plays the demo's story against `proof serve`. `nextKill` says where each process is to die: so many
 * ms after its nth log line, or at its nth read or write of GitLab.
 */
async function play(nextKill) {
  const scene = await setScene();
  onTestFinished(scene.close);
  const { gitlab } = scene;
  // The demo's one second is too short for a busy machine.
  scene.config.projects[0].timeout_ms = sized(1500, 3000);
  const [folder, temporary] = [folderWith(), folderWith()];
  const home = join(folder, '.proof');
  const environment = {
    ...scene.secrets,
    PROOF_RUN_ENDPOINT: scene.google.url,
    GOOGLE_APPLICATION_CREDENTIALS: writeFederationFiles(folder, scene.google.url),
    TMPDIR: temporary,
  };
  const kills = [];
  let [server, kill, isDead, isWorking] = [];

  function die() {
    if (isDead || !isWorking) return;
    isDead = true;
    server.child.kill('SIGKILL');
  }
  const isTheOne = (kind) => isWorking && kill?.at === kind && kill.nth-- <= 0;
  let lateWrite;
  const front = await listen(async (request, response) => {
    const { url, method, headers } = request;
    const body = method === 'GET' ? undefined : await buffer(request).catch(() => null);
    if (body === null) return;
    const isFatal = isTheOne(body ? 'write' : 'read');
    if (isFatal) die();
    const answer = sleep(isFatal && body ? LATE_MS : 0).then(() =>
      fetch(gitlab.url + url, { method, headers, body }),
    );
    if (isFatal) lateWrite = answer;
    const { status, headers: sent, body: stream } = await answer;
    response.writeHead(status, Object.fromEntries(sent)).end(stream && (await buffer(stream)));
  });
  onTestFinished(front.close);
  writeFileSync(join(folder, 'proof.yml'), JSON.stringify({ ...scene.config, gitlab: { url: front.url } }));

  let timer;
  async function start() {
    [isDead, kill] = [false, undefined];
    server = await serving(startProof(folder, ANY_PORTS, environment), ({ message }) => {
      const last = kills.at(-1);
      if (last && message !== 'Listening')
        last.resumedMs ??= Math.round(performance.now() - last.restartedAt);
      if (isTheOne('log')) timer ??= setTimeout(die, kill.ms);
    });
    kill = nextKill();
    gitlab.hooks.length = 0;
    scene.hookUp(server.webhook);
  }

  async function quiet() {
    isWorking = true;
    await eventually(() => expect(isDead || unfinished(home).length === 0).toBe(true));
    isWorking = false;
    timer = clearTimeout(timer);
    if (!isDead) return lateWrite;
    await server.ended;
    await vi.waitFor(
      () => expect([...processesUsing(temporary), ...readdirSync(temporary)]).toEqual([]),
      20_000,
    );
    expect(await verified(home)).toMatchObject({ ok: true });
    kills.push({ at: kill.at, after: server.lines.at(-1).message, restartedAt: performance.now() });
    await start();
    await quiet();
  }

  await start();
  await quiet();
  const story = [];
  for (const act of PLAYED) {
    await act.play({ ...scene, tell() {}, quiet });
    await quiet();
    story.push({
      serving: scene.run.revisionAt(scene.run.url).name,
      threads: [...gitlab.state.issues, ...gitlab.state.mergeRequests].map((thread) =>
        [
          thread.state,
          ...thread.labels,
          ...gitlab.botNotes(thread).map(({ body }) => /\w[\w ]*/.exec(body)[0]),
        ].join(', '),
      ),
    });
  }
  const second = await proof(folder, ANY_PORTS.join(' '), environment);
  expect([second.status, second.stderr]).toEqual([2, expect.stringContaining('Another proof serve')]);
  server.child.kill();
  await server.ended;
  expectSmallRecords(home);
  return { kills, outcome: { story, chain: await verified(home), givenUp: givenUp(home) } };
}

test.runIf(process.platform === 'linux')(
  `after ${KILLS} kills of proof serve, all is as with none`,
  async () => {
    const { outcome: undisturbed } = await play(() => undefined);
    expect(undisturbed).toMatchObject({ chain: { ok: true }, givenUp: [] });
    expect(undisturbed.story[0].threads[0]).toBe('closed, proof::held, Held');

    const random = seeded(process.env.SEED ?? 1);
    const kills = [];
    while (kills.length < KILLS) {
      let left = KILLS - kills.length;
      const played = await play(() => {
        const at = ['log', 'write', 'log', 'read'][left % 4];
        const nth = random(sized(1, 2) * { log: 4, write: 3, read: 12 }[at]);
        return left-- > 0 ? { at, nth, ms: random(800) } : undefined;
      });
      expect(played.outcome, JSON.stringify(played.kills)).toEqual(undisturbed);
      kills.push(...played.kills);
    }
    const waits = kills.flatMap(({ resumedMs }) => resumedMs ?? []);
    report('Kills', {
      after: Object.entries(Object.groupBy(kills, ({ at, after }) => `${at}, ${after}`)).map(
        ([where, { length }]) => `${where}: ${length}`,
      ),
      msFromRestartToProgress: { median: quantile(waits, 0.5), most: quantile(waits, 1) },
    });
  },
);
