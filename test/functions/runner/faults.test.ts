import { describe, test } from 'vitest';
import { freePort } from '../../support/ports.ts';
import { drop, inTurn, never, plain, send } from '../../support/site.ts';
import { walking } from '../../support/walking.ts';

const { roll, serve, walk } = walking();
const [NEW, OLD] = ['a1b2c3d4e5f60718293a4b5c6d7e8f9012345678', '0ddc0de0ddc0de0ddc0de0ddc0de0ddc0de0ddc0'];
const seeRooms = [['Open /', 'See "Rooms"']];
const outcome = ({ checks: [{ verdict, flaky, reason }] }) =>
  `${verdict}${flaky ? ', flaky' : ''}${reason ? `: ${reason}` : ''}`;

describe.concurrent('one passing fault is no failure', () => {
  const loading = (api) => ({
    '/': '<body><script>fetch("/api").then((r) => r.text()).then((text) => document.body.append(text))</script>',
    '/api': api,
  });
  const cut = (request, response) => {
    response.writeHead(200, { 'content-length': 99 }).write('Ro', () => request.socket.destroy());
  };

  test.for([
    ['a request drops once', loading(inTurn(cut, plain('Rooms'))), /^held, flaky$/],
    ['a request always drops', loading(cut), /^failed: Expected "Rooms".*\/api failed/],
    ['a page answers 500 once', { '/': inTurn(plain('Oops', 500), 'Rooms') }, /^held, flaky$/],
    ['a page fails two tries in three', { '/': inTurn('Oops', 'Rooms', 'Oops') }, /^failed, flaky/],
    ['a page always answers 500', { '*': plain('Oops', 500) }, /^failed: Expected \/ to open/],
    [
      'a bot wall answers 403 to everything',
      { '*': plain('Blocked', 403) },
      /^not_checked: The site answers 403 to everything.*ProofOfDone/,
    ],
    [
      'a bot wall lets us in by name',
      {
        '*': (request, response) =>
          request.headers['user-agent'].includes('ProofOfDone')
            ? 'Rooms'
            : plain('Blocked', 403)(request, response),
      },
      /^held$/,
    ],
    ['a gateway answers 503 to everything', { '*': plain('Starting', 503) }, /^not_checked/],
    ['every connection drops', { '*': drop }, /^not_checked/],
    ['the page never answers', { '/': never }, /^not_checked: The page did not answer/],
  ])('%s', async ([, routes, wanted], { expect }) => {
    expect(outcome(await roll(routes, seeRooms))).toMatch(wanted);
  });

  test("a flaky check's failure is kept", async ({ expect }) => {
    const { checks } = await roll({ '/': inTurn('Oops', 'Rooms') }, seeRooms);
    expect(checks[0].dissent).toMatchObject({
      verdict: 'failed',
      steps: [{ ok: true }, { ok: false, frame: expect.stringMatching(/png$/) }],
    });
  });

  test('nothing listens', async ({ expect }) => {
    expect(outcome(await roll({ url: `http://127.0.0.1:${await freePort()}` }, seeRooms))).toMatch(
      /^not_checked: .*CONNECTION_REFUSED/,
    );
  });
});

describe.concurrent('the commit', () => {
  const json = (value) => send('application/json', JSON.stringify(value));
  test.for([
    ['in plain text', plain(`${NEW}\n`), /^held$/],
    ['abbreviated, in a JSON field', json({ sha: NEW.slice(0, 7).toUpperCase() }), /^held$/],
    ['in a field that the config names', json({ build: { id: NEW } }), /^held$/, { field: 'build.id' }],
    [
      'in a header',
      send('text/plain', '', { 'x-commit': NEW }),
      /^held$/,
      { path: '/version', header: 'X-Commit' },
    ],
    [
      'in a meta tag',
      `<meta content="${NEW}" name="commit">`,
      /^held$/,
      { path: '/version', meta: 'commit' },
    ],
    ['too short to tell', plain(NEW.slice(0, 6)), /^not_checked/],
    ['merely mentioned', json({ commit: OLD, next: NEW }), /^not_checked/],
    ['missing', plain('', 404), /^not_checked: .*answered 404/],
    [
      'the old build still answers',
      plain(OLD),
      /^not_checked: The site is not on a1b2c3d4: \/version names 0ddc0de/,
    ],
    [
      'a CDN caches the old answer',
      send('text/plain', OLD, { age: '412', 'cache-control': 'max-age=3600', 'x-cache': 'HIT' }),
      /^not_checked: .*cache-control: max-age=3600; age: 412; x-cache: HIT/,
    ],
    ['it changes during the roll', inTurn(plain(NEW), plain(OLD)), /^not_checked/],
    ['its request drops once', inTurn(drop, plain(NEW)), /^held$/],
  ])('%s', async ([, answer, wanted, version], { expect }) => {
    expect(
      outcome(await roll({ '/': 'Rooms', '/version': answer }, seeRooms, { commit: NEW, version })),
    ).toMatch(wanted);
  });

  test('no step runs on the wrong one', async ({ expect }) => {
    const site = await serve({ '/': 'Oops', '/version': plain(OLD) });
    expect((await roll(site, seeRooms, { commit: NEW })).verdict).toBe('not_checked');
    expect(site.hits('/')).toBe(0);
  });
});

test.concurrent.for([
  [['Click "Reserve"', 'See "Booked"'], true],
  [['See button "Reserve"'], true],
  [['Select "19:00" in "Time"', 'See "Booked"'], true],
  [['See "Rooms" in css ".gone"'], true],
  [['Click "Book"', 'See "Booked"'], undefined],
  [['See heading "Booked"'], undefined],
  [['Click "Pay"', 'See "Rooms"'], undefined],
])('%j fails, and merely for a control that is not found: %s', async ([steps, unfound], { expect }) => {
  const page =
    '<h1>Rooms</h1><button>Book</button><button disabled>Pay</button><label>Time <select><option>18:00</select></label>';
  const attempt = await walk(page, steps);
  expect([attempt.verdict, attempt.unfound]).toEqual(['failed', unfound]);
});
