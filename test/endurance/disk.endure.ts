import { randomUUID } from 'node:crypto';
import { closeSync, cpSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../support/ports.ts';
import { folderWith } from '../support/scratch.ts';
import { criteria } from '../support/service.ts';
import { attachment, startSite } from '../support/site.ts';
import { startProjects } from './projects.ts';
import { ANY_PORTS, eventually, report, serving, sized } from './rig.ts';
import { KB, smallDisk } from './small-disk.ts';

const FULL = /^The disk is full\b[^\n]+$/;

describe.runIf(process.platform === 'linux')('on a full disk', () => {
  test('proof run says so in one line, fails no plan, and damages nothing', async () => {
    const site = await startSite({
      '/': () => `${randomUUID()} <a href=/file>File</a>`,
      '/file': attachment('long.txt', 'Fine '.repeat(400_000)),
    });
    onTestFinished(site.close);
    const folder = folderWith({
      'plan.md': criteria('File', 'Download "File" as f', 'See "Fine" in file f'),
    });
    const disk = await smallDisk();
    // The browser's files share the disk, as they do on most machines.
    const run = () => disk.proof(folder, `run plan.md --url ${site.url}`, { TMPDIR: disk.mount });
    const outcomes = [];
    for (const free of sized(
      [0, 60, 1200],
      Array.from({ length: 40 }, (_, step) => step * step),
    )) {
      disk.leave(free * KB);
      const { status, stderr, json } = await run();
      const said = json.error ?? json.plans[0].checks[0].reason;
      expect([status, said], `${free} KB free`).toEqual([3, expect.stringMatching(FULL)]);
      expect(stderr.split('\n').filter((line) => line && !line.startsWith('[1/1]'))).toEqual(
        json.error ? [said] : [],
      );
      const { json: chain } = await disk.proof(folder, 'verify');
      expect(chain.ok ?? FULL.test(chain.error)).toBe(true);
      outcomes.push(json.error ? 'stopped' : 'not checked');
    }
    disk.empty();
    expect((await run()).status).toBe(0);
    expect((await disk.proof(folder, 'verify')).json.ok).toBe(true);
    report('Runs on a full disk', {
      runs: outcomes.length,
      stopped: outcomes.filter((one) => one === 'stopped').length,
    });
  });

  test('proof verify does not take it for tampering', async () => {
    const disk = await smallDisk();
    cpSync('test/stored/0.1.0', join(disk.fromOutside, 'home'), { recursive: true });
    disk.leave(0);
    expect(await disk.proof('.', 'verify')).toMatchObject({
      status: 3,
      json: { error: expect.stringMatching(FULL) },
    });
  });

  test('proof serve refuses the events that it can’t keep, and does all the others once there is room', async () => {
    const disk = await smallDisk();
    let fillAtNextPage = true;
    const page = () => {
      // With none at all the roll can't give up its lease, and the test has to wait that out.
      if (fillAtNextPage) disk.leave(sized(1000, 0) * KB);
      fillAtNextPage = false;
      return `Welcome ${randomUUID()}`;
    };
    const {
      projects: [project],
      folder,
      secrets,
      hookUp,
    } = await startProjects(1, () => page);
    const { webhook, lines } = await serving(disk.start(folder, ANY_PORTS, secrets));
    const said = (words) => lines.filter(({ message }) => message.startsWith(words));
    hookUp(webhook);
    expect(await project.ship(2)).toBe(200);
    await eventually(() => expect(said('The disk is full')).toHaveLength(1));

    disk.leave(100 * KB);
    const answers = [];
    while (answers.at(-1) !== 500 && answers.length < 1000) answers.push(await project.ship(1));
    expect([answers[0], answers.at(-1)]).toEqual([200, 500]);
    await eventually(() => expect(said('Request failed')[0].error).toMatch(FULL));
    expect(project.told().join('')).toBe('');

    disk.empty();
    // The refused deploy is left to the sweep. The site has moved on to its commit, so the others need a newer one.
    const kept = project.state.issues.length - 1;
    expect(await project.ship(0)).toBe(200);
    await eventually(() => expect(project.told().slice(0, kept)).toEqual(Array(kept).fill('Held')));
    expect([said('There is room').length, said('Task given up')]).toEqual([1, []]);
    expect((await disk.proof(folder, 'verify')).json.ok).toBe(true);
    report('Webhooks on a disk with 100 KB free', { kept: answers.length - 1 });
  });

  test('proof serve outlives a log that can’t be written', async () => {
    const {
      projects: [project],
      folder,
      secrets,
      hookUp,
    } = await startProjects(1);
    const [disk, port, log] = [await smallDisk(), await freePort(), openSync('/dev/full', 'w')];
    const child = disk.start(folder, ['serve', '--port', port, '--board-port', 0], secrets, [
      'ignore',
      log,
      log,
    ]);
    closeSync(log);
    onTestFinished(() => void child.kill());
    await eventually(() => fetch(`http://127.0.0.1:${port}`));
    hookUp(`http://127.0.0.1:${port}/webhook`);
    expect(await project.ship(1)).toBe(200);
    await eventually(() => expect(project.told()).toEqual(['Held']));
  });
});
