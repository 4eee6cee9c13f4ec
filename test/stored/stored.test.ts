import { cpSync, existsSync, globSync, readdirSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { board } from '../../functions/board/board.ts';
import { door } from '../../functions/board/door.ts';
import { openHome } from '../../infra/local/home.ts';
import { listen } from '../../infra/local/listen.ts';
import { wrap } from '../../shared/function/wrapper.ts';
import { taskSchemas } from '../../shared/queue/queue.ts';
import { sqliteQueue } from '../../shared/queue/sqlite.ts';
import { table } from '../../shared/store/table.ts';
import { proof } from '../support/command.ts';
import { folderWith } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { writeHome } from './history.ts';

/** Every kind of record by its name, those that their modules keep to themselves too. */
const kinds = vi.hoisted(() => new Map());
vi.mock('../../shared/store/table.ts', async (original) => {
  const real = await original();
  return { ...real, kind: (name, ...rest) => kinds.set(name, real.kind(name, ...rest)).get(name) };
});
for (const file of globSync('{functions,shared}/**/*.ts'))
  if (readFileSync(file, 'utf8').includes('= kind(')) await import(resolve(file));

/** Each folder here is a home of that release. They are never rewritten: every later release must open them. */
const releases = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));

/** Every stored plan holds on this page, which looks otherwise than theirs did. */
const PAGE = `Ticket Calendar <button onclick="booking.hidden = false">Book Banyan</button>
  <p id=booking.hidden><label>Name <input id=reader></label> <select aria-label=Time><option>16:00</select>
  <button onclick="ticket.textContent = 'Banyan ' + reader.value">Confirm booking</button></p>
  <section id=ticket aria-label=Ticket></section>`;

function copyOf(release) {
  const folder = folderWith();
  cpSync(join(import.meta.dirname, release), join(folder, '.proof'), { recursive: true });
  return { folder, ...openHome(join(folder, '.proof')) };
}

// WRITE_HOME=0.3.0 npx vitest run test/stored -t 'is written'
test.runIf(process.env.WRITE_HOME)('a new home is written', async () => {
  const folder = join(import.meta.dirname, process.env.WRITE_HOME);
  expect(existsSync(folder)).toBe(false);
  await writeHome(folder);
  const bytes = globSync(`${folder}/**/*.{db,json}`)
    .map((file) => readFileSync(file, 'latin1'))
    .join();
  expect(
    ['glpat-', 'whsec_', `${tmpdir()}/`, `${homedir()}/`, process.cwd()].filter((text) =>
      bytes.includes(text),
    ),
  ).toEqual([]);
});

test('every kind of record is in some stored home', () => {
  const stored = releases.flatMap((release) =>
    copyOf(release).database.prepare('SELECT kind FROM records').all(),
  );
  expect(new Set(stored.map(({ kind }) => kind))).toEqual(new Set(kinds.keys()));
});

describe.for(releases)('a home written by %s', (release) => {
  test('has each record found by its key, and read with nothing lost', async () => {
    const { database, store } = copyOf(release);
    const rows = database.prepare('SELECT kind, body FROM records').all();
    expect(rows.length).toBeGreaterThan(0);
    for (const { kind: name, body } of rows) {
      const { format: _, ...record } = JSON.parse(body);
      const kind = kinds.get(name);
      expect(await table(store, kind).get(...kind.key(record)), name).toMatchObject(record);
    }
  });

  test('has its waiting tasks delivered', async () => {
    const { database } = copyOf(release);
    const queue = sqliteQueue(database);
    const errors = [];
    const deliver = async (to, body) => taskSchemas[to].safeParse(JSON.parse(body)).success;
    const { stop } = queue.dispatch({ deliver, onError: (error) => errors.push(error) });
    onTestFinished(stop);
    await vi.waitFor(() => expect([queue.unfinished(), errors]).toEqual([0, []]), 20_000);
  });

  test('shows on the board, verifies, and takes a new roll of its light table', async () => {
    const { folder, ...home } = copyOf(release);
    const { projects } = (await proof(folder, 'status --json')).json;
    expect(projects).toMatchObject([{ id: 'library/rooms', needs_person: ['#3'], failed: { length: 1 } }]);
    const head = projects[0].last_roll;

    const routes = board({
      ...home,
      projects: [{ id: 'library/rooms', time_zone: 'UTC' }],
      door: door({}, {}),
    });
    const server = await listen(wrap(routes, { name: 'board', log() {}, trusts: async () => true }));
    onTestFinished(server.close);
    const page = async (path) => (await fetch(server.url + path)).text();
    expect(await page(`/rolls/${head.hash}`)).toContain('Booking a room shows a ticket');
    expect(await page('/projects/library/rooms/-/light-table')).toContain('Last held');
    expect(await page('/')).not.toContain('Nothing is failing');

    const site = await startSite({ '*': PAGE });
    onTestFinished(site.close);
    const { json: roll } = await proof(folder, `replay --url ${site.url} --json`);
    expect(roll).toMatchObject({ previous: head.hash });
    expect(roll.plans[0]).toMatchObject({ source: '#1', verdict: 'held' });
    expect(roll.plans[0].checks[0].steps[0].changed).toBeGreaterThan(0);
    const rolls = home.database.prepare("SELECT * FROM records WHERE kind = 'links'").all().length;
    expect((await proof(folder, 'verify --json')).json).toEqual({ ok: true, rolls, problems: [] });
  });
});
