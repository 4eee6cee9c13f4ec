import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import { SCRIPT_FILE } from '../../../functions/coldstart/files/files.ts';
import { runScript } from '../../../functions/coldstart/files/script.ts';
import { judge } from '../../../functions/coldstart/judge.ts';
import type { Project } from '../../../functions/coldstart/plan/project.ts';
import { needsPerson } from '../../../functions/coldstart/verdict.ts';
import { runtimeWords, type Setup } from '../../../shared/coldstart/plan.ts';
import type { Trial } from '../../../shared/coldstart/trial.ts';
import { git } from '../../../shared/git/git.ts';
import type { Model } from '../../../shared/model/model.ts';
import { interruption, say } from '../terminal.ts';
import { bubblewrapRoom, confinement } from './bubblewrap.ts';
import { containerRoom } from './container.ts';
import { writeInto } from './folder.ts';
import { execute, type Room, RoomLacks } from './room.ts';

async function cleanRoom(): Promise<[name: string, room: Room]> {
  for (const engine of ['docker', 'podman'])
    if ((await execute(engine, ['info'])).passed) return [engine, containerRoom(engine)];
  if ((await execute('bwrap', [...confinement, '/bin/true'])).passed) return ['bubblewrap', bubblewrapRoom];
  throw new RoomLacks(
    'There is no clean room. Install Docker, Podman or bubblewrap: a setup is never run on the bare host',
  );
}

const isMadeHere = (path: string) =>
  /(^|\/)(\.git|node_modules|\.?venv|__pycache__|\.env|\.proof|\.coldstart)(\/|$)/.test(path);

/** What a newcomer's clone would have, with the work in hand: nothing installed, ignored or secret. */
async function copyClean(from: string, to: string): Promise<void> {
  // A repository's own settings could otherwise have git run a program, outside the room.
  const listed = async (...which: string[]) =>
    (await git(from, '-c', 'core.fsmonitor=false', 'ls-files', '-z', ...which).catch(() => ''))
      .split('\0')
      .filter(Boolean);
  const [tracked, added] = [await listed('--cached'), await listed('--others', '--exclude-standard')];
  const paths = [...tracked, ...added.filter((path) => !isMadeHere(path))];
  mkdirSync(to);
  for (const path of paths.length > 0 ? paths : ['']) {
    const source = resolve(from, path);
    const filter = (file: string) => !isMadeHere(relative(source, file));
    if (existsSync(source))
      cpSync(source, join(to, path), { recursive: true, verbatimSymlinks: true, filter });
  }
  // Install scripts that set up hooks expect a repository.
  await git(to, 'init', '--quiet').catch(() => undefined);
}

/** The whole loop on copies of a folder. Returns the last attempt's log too. */
export async function tryOut(
  folder: string,
  project: Project,
  setup: Setup,
  model?: Model,
): Promise<{ trial: Trial; log: string }> {
  const scratch = mkdtempSync(join(tmpdir(), 'coldstart-'));
  const ending = new AbortController();
  interruption().then(() => ending.abort());
  let [trial, log]: [Trial, string] = [{ setup, attempts: [] }, ''];
  try {
    const [name, room] = await cleanRoom();
    while (!trial.ending) {
      const copy = join(scratch, String(trial.attempts.length + 1));
      say(`Attempt ${basename(copy)}: ${runtimeWords(trial.setup.runtime)}, in ${name}`);
      await copyClean(folder, copy);
      writeInto(copy, [{ path: SCRIPT_FILE, text: runScript(trial.setup) }]);
      const ran = await room(copy, trial.setup, ending.signal);
      ending.signal.throwIfAborted();
      [trial, log] = [await judge(trial, project, { ...ran, log: [Buffer.from(ran.log)] }, model), ran.log];
    }
    return { trial, log };
  } catch (error) {
    if (ending.signal.aborted || !(error instanceof RoomLacks)) throw error;
    return { trial: needsPerson(trial, `${error.message}.`), log };
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
