import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { board } from '../../functions/board/board.ts';
import { door } from '../../functions/board/door.ts';
import { openHome } from '../../infra/local/home.ts';
import { listen } from '../../infra/local/listen.ts';
import { wrap } from '../../shared/function/wrapper.ts';
import { proof } from '../support/command.ts';
import { folderWith } from '../support/scratch.ts';

/** Each folder here is the home of that release's demo. They are never rewritten: every later release must open them. */
const releases = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));

test.for(releases)('a home written by %s opens whole, and verifies', async (release) => {
  const folder = folderWith();
  cpSync(join(import.meta.dirname, release), join(folder, '.proof'), { recursive: true });
  const [verified, status] = [await proof(folder, 'verify --json'), await proof(folder, 'status --json')];
  expect(verified.json).toMatchObject({ ok: true, rolls: expect.toSatisfy((rolls) => rolls > 0) });
  expect(status.json.projects).toMatchObject([
    { id: 'library/rooms', needs_person: ['#3'], failed: { length: 1 } },
  ]);

  const routes = board({
    ...openHome(join(folder, '.proof')),
    projects: [{ id: 'library/rooms', time_zone: 'UTC' }],
    door: door({}, {}),
  });
  const server = await listen(wrap(routes, { name: 'board', log() {}, trusts: async () => true }));
  onTestFinished(server.close);
  const page = async (path) => (await fetch(server.url + path)).text();
  expect(await page(`/rolls/${status.json.projects[0].last_roll.hash}`)).toContain(
    'Booking a room shows a ticket',
  );
  expect(await page('/projects/library/rooms/-/light-table')).toContain('Last held');
  expect(await page('/')).not.toContain('Nothing is failing');
});
