import { execFileSync } from 'node:child_process';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { freePort } from '../support/ports.ts';
import { launch } from './launch.ts';

const NOBODY = 65534;
export const giteaUser = { name: 'tester', password: 'only-for-this-trial-1' };

/** An empty Gitea on loopback, with everything that calls out switched off. `publicUrl` is a proxy in front of it. */
export async function startGitea(program, publicUrl) {
  const home = mkdtempSync(join(tmpdir(), 'gitea-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const sections = {
    server: {
      HTTP_ADDR: '127.0.0.1',
      HTTP_PORT: port,
      ROOT_URL: publicUrl ?? url,
      OFFLINE_MODE: true,
      DISABLE_SSH: true,
    },
    database: { DB_TYPE: 'sqlite3', SQLITE_JOURNAL_MODE: 'WAL', SQLITE_TIMEOUT: 10_000 },
    security: { INSTALL_LOCK: true },
    picture: { DISABLE_GRAVATAR: true, ENABLE_FEDERATED_AVATAR: false },
    'cron.update_checker': { ENABLED: false },
    actions: { ENABLED: false },
    log: { LEVEL: 'Fatal' },
  };
  const config = join(home, 'app.ini');
  writeFileSync(
    config,
    Object.entries(sections)
      .flatMap(([name, keys]) => [`[${name}]`, ...Object.entries(keys).map((pair) => pair.join(' = '))])
      .join('\n'),
  );

  // Gitea does not run as root.
  const user = process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY };
  if (user) for (const path of [home, config]) chownSync(path, NOBODY, NOBODY);
  const options = {
    ...user,
    cwd: home,
    env: { HOME: home, USER: 'gitea', GITEA_WORK_DIR: home, PATH: `${dirname(program)}:/usr/bin:/bin` },
  };
  execFileSync(program, ['-c', config, 'migrate'], options);
  const account = [
    '--username',
    giteaUser.name,
    '--password',
    giteaUser.password,
    '--email',
    'tester@example.com',
    '--must-change-password=false',
  ];
  execFileSync(program, ['-c', config, 'admin', 'user', 'create', ...account], options);
  const server = await launch(url, program, ['-c', config, 'web'], options);

  return {
    url,
    async create(path, body) {
      const headers = {
        'content-type': 'application/json',
        authorization: `Basic ${btoa(`${giteaUser.name}:${giteaUser.password}`)}`,
      };
      const response = await fetch(`${url}/api/v1${path}`, {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`Gitea answered ${response.status} to ${path}`);
    },
    async close() {
      await server.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
