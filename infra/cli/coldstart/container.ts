import { randomUUID } from 'node:crypto';
import { aptInstall, imageOf } from '../../../functions/coldstart/files/dockerfile.ts';
import { SCRIPT_FILE } from '../../../functions/coldstart/files/files.ts';
import { services } from '../../../functions/coldstart/services.ts';
import { execute, type Room, RoomLacks } from './room.ts';

/** Podman assumes no registry for a short name. */
const official = (image: string) => `docker.io/library/${image}`;

/** The images of the CI job. Services join the project's network, so they are on its localhost. */
export function containerRoom(engine: string): Room {
  return async (folder, setup, signal) => {
    const main = `coldstart-${randomUUID()}`;
    async function must(...words: string[]): Promise<void> {
      const { passed, log } = await execute(engine, words, signal);
      if (!passed) throw new RoomLacks(`${engine} ${words[0]} failed: ${log.trim().split('\n').at(-1)}`);
    }
    try {
      await must('run', '--detach', '--init', '--name', main, official(imageOf(setup)), 'sleep', '3600');
      await must('cp', `${folder}/.`, `${main}:/project`);
      for (const { name } of setup.services) {
        const { image, variables = {} } = services[name];
        const settings = Object.entries(variables).flatMap((pair) => ['--env', pair.join('=')]);
        await must(
          'run',
          '--detach',
          '--name',
          `${main}-${name}`,
          '--network',
          `container:${main}`,
          ...settings,
          official(image),
        );
      }
      const script = [
        ...aptInstall(
          setup.runtime,
          setup.system_packages.map(({ name }) => name),
        ),
        `bash ${SCRIPT_FILE}`,
      ].join(' && ');
      return await execute(
        engine,
        ['exec', '--workdir', '/project', main, 'bash', '-c', `exec 2>&1; ${script}`],
        signal,
      );
    } finally {
      // One at a time: Podman removes no container while another is on its network.
      for (const container of [...setup.services.map(({ name }) => `${main}-${name}`), main])
        await execute(engine, ['rm', '--force', '--volumes', container]);
    }
  };
}
