import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { TOTP } from 'otpauth';
import { describe, expect, test } from 'vitest';
import { after, attachment, redirect } from '../../support/site.ts';
import { frameOf, pixelsOf, walking } from '../../support/walking.ts';

const PASSWORD = 'c0rrect h&rse/+é';
const KEY = 'JBSWY3DPEHPK3PXP';
const { walk, roll, serve, runner, projectOn } = walking({
  PROOF_SECRET_PASSWORD: PASSWORD,
  PROOF_SECRET_OTHER: 'c0rrect b&ttery!',
  PROOF_SECRET_KEY: KEY,
});

const form =
  '<form method=post><label>Password <input type=password name=password></label><label>Code <input name=code></label><button>Enter</button></form>';
const signingIn = (secret = 'PASSWORD') => [
  'Open /login',
  `Fill "Password" with "[[secret.${secret}]]"`,
  'Fill "Code" with "[[totp.KEY]]"',
  'Click "Enter"',
];
const member = (more = {}) => ({
  accounts: { member: { steps: [...signingIn(), 'See "Welcome"'], ...more } },
});

async function isRight(request) {
  const fields = new URLSearchParams(await text(request));
  return (
    fields.get('password') === PASSWORD &&
    new TOTP({ secret: KEY }).validate({ token: fields.get('code') }) !== null
  );
}

async function club(more = {}) {
  const state = { sessions: new Set(), signIns: 0, inside: 0, mostInside: 0 };
  const guarded = (route) => (request, response) =>
    (state.sessions.has(request.headers.cookie) ? route : redirect('/login'))(request, response);
  const admit = (request, response) => {
    const cookie = `session=${++state.signIns}`;
    state.sessions.add(cookie);
    redirect('/home', { 'set-cookie': `${cookie}; HttpOnly` })(request, response);
  };
  const site = await serve({
    '/': 'Front',
    '/login': async (request, response) =>
      request.method === 'GET' ? form : (await isRight(request)) ? admit(request, response) : `Wrong ${form}`,
    '/back': admit,
    '/home': guarded(() => 'Welcome'),
    '/logout': guarded((request) => state.sessions.delete(request.headers.cookie) && 'Goodbye'),
    '/slow': guarded(async () => {
      state.mostInside = Math.max(state.mostInside, ++state.inside);
      await after(700, '')();
      return `Slow ${state.inside--}`;
    }),
    ...more,
  });
  return Object.assign(site, { state });
}

describe.concurrent('accounts', () => {
  const home = ['Sign in as Member', 'Open /home', 'See "Welcome"'];

  test('one sign-in serves a roll, and only the checks that ask', async ({ expect }) => {
    const site = await club();
    const { checks } = await roll(
      site,
      [home, home, [...home, 'Request /home expecting status 200'], ['Open /home', 'See button "Enter"']],
      member(),
    );
    expect(checks.map(({ verdict, flaky, signedOut }) => [verdict, flaky, signedOut])).toEqual([
      ...Array(3).fill(['held', false, false]),
      ['held', false, true],
    ]);
    expect(site.state.signIns).toBe(1);
  });

  test('checks that share an account take turns, unless the config lets them share', async ({ expect }) => {
    for (const concurrent of [false, true]) {
      const site = await club();
      await roll(site, Array(4).fill(['Sign in as member', 'Open /slow', 'See "Slow"']), {
        ...member({ concurrent }),
        replay: { concurrency: 4 },
      });
      expect(site.state.mostInside > 1).toBe(concurrent);
    }
  });

  test("a check that signs out doesn't fail the next", async ({ expect }) => {
    const { checks } = await roll(
      await club(),
      [['Sign in as member', 'Open /logout', 'See "Goodbye"'], home],
      member(),
    );
    expect(checks.map(({ verdict, flaky }) => [verdict, flaky])).toEqual(Array(2).fill(['held', false]));
  });

  test.for([
    [
      'a wrong password',
      [...signingIn('OTHER'), 'See "Welcome"'],
      'Signing in as member failed at See "Welcome"',
    ],
    ['a wrong password, with no assertion', signingIn('OTHER'), 'still asks for a password'],
    ['a secret that is not set', signingIn('UNSET'), 'set PROOF_SECRET_UNSET'],
  ])('%s is not checked, and is tried twice at most', async ([, steps, why], { expect }) => {
    const site = await club();
    const { verdict, checks } = await roll(site, [home, home, home], member({ steps }));
    expect([verdict, checks[2].reason]).toEqual(['not_checked', expect.stringContaining(why)]);
    expect(site.requests.filter(({ method }) => method === 'POST').length).toBeLessThanOrEqual(2);
  });

  test('signing in may pass through another origin, which checks may not open', async ({ expect }) => {
    const sso = await serve({
      '/': async (request, response) =>
        request.method === 'POST' && (await isRight(request))
          ? redirect(`${site.url}/back`)(request, response)
          : form,
    });
    const site = await club({ '/login': redirect(sso.url) });
    const { checks } = await roll(
      site,
      [home, ['Open /login', 'See button "Enter"']],
      member({ origins: [sso.url] }),
    );
    expect(checks.map(({ verdict }) => verdict)).toEqual(['held', 'needs_person']);
    expect((await roll(site, [home], member())).verdict).toBe('not_checked');
  });

  test.for(['localStorage', 'sessionStorage'])('a session kept in %s', async (storage, { expect }) => {
    const app = {
      '*': `<script>document.write(${storage}.token ? 'Welcome' : '<button onclick="${storage}.token = 1; location = \\'/home\\'">Enter</button>')</script>`,
    };
    const { checks } = await roll(app, [home], member({ steps: ['Click "Enter"', 'See "Welcome"'] }));
    expect(checks[0]).toMatchObject({ verdict: 'held', flaky: false });
  });

  test('a second account replaces the first', async ({ expect }) => {
    const routes = {
      '/in': (_, response, url) => redirect('/', { 'set-cookie': `${url.search.slice(1)}=1` })(_, response),
      '/': (request) => `You are ${request.headers.cookie}.`,
    };
    const accounts = Object.fromEntries(
      ['reader', 'admin'].map((name) => [name, { steps: [`Open /in?${name}`, 'See "You are"'] }]),
    );
    const { checks } = await roll(
      routes,
      [['Sign in as reader', 'See "are reader=1."', 'Sign in as admin', 'See "are admin=1."']],
      { accounts },
    );
    expect(checks[0]).toMatchObject({ verdict: 'held', flaky: false });
  });
});

describe('secrets', () => {
  const spellings = [PASSWORD, 'c0rrect', Buffer.from(PASSWORD).toString('base64').slice(0, 16)];

  test('a secret that the page echoes everywhere is in no record', async () => {
    const echo = `<form action=/echo><label>Token <input name=q></label><button>Send</button></form>`;
    const routes = {
      '/': echo,
      '/echo': `<a href=/file>File</a><script>const q = new URLSearchParams(location.search).get('q'); document.write('<h1>Hello ' + q.replace('&', '&amp;') + ' ' + btoa(unescape(encodeURIComponent(q))) + '</h1>'); console.error(JSON.stringify({ q })); fetch('/nope?q=' + encodeURIComponent(q)); alert(q)</script>`,
      '/file': attachment('f.txt', `Token: ${PASSWORD}`),
    };
    const send = ['Fill "Token" with "[[secret.PASSWORD]]"', 'Click "Send"'];
    const endings = [
      ['See "Nope"'],
      ['See heading "Nope"'],
      ['See address containing "nope"'],
      ['Download "File" as f', 'See "Nope" in file f'],
      ['Remember heading as said', 'Don\'t see "[[said]]"', 'See link'],
    ];
    const { checks, home } = await roll(
      routes,
      endings.map((ending) => [...send, ...ending]),
      { timeout_ms: 200 },
    );
    expect(checks.map(({ verdict, reason }) => [verdict, reason.includes('•••')])).toEqual(
      Array(5).fill(['failed', true]),
    );
    const files = readdirSync(home.paths.root, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join();
    for (const spelling of spellings) expect(stored.includes(spelling), spelling).toBe(false);
  });

  test("an outline has no field's value, and no secret", async () => {
    const page = `<h1>Key ${PASSWORD.replace('&', '&amp;')}</h1><table><tr><th>A<tr><td><label>Pin <input type=password value=hunter2></label><td><input aria-label=Name value=Typed><textarea aria-label=Bio>Typed</textarea><div contenteditable><h2>Typed</h2></div></table>`;
    const outline = JSON.stringify(await runner.outline({ site: await projectOn(page), address: '/' }));
    expect(outline).toContain('"Pin"');
    expect(outline).toContain('Key •••');
    expect(outline).not.toMatch(/hunter2|Typed|c0rrect/);
  });

  test("a password that isn't a named secret stays out of reasons and sentences", async () => {
    const attempt = await walk({ '/': form.replace('post', 'get') }, [
      'Fill "Password" with "hunter2"',
      'Click "Enter"',
      'See address containing "nope"',
    ]);
    expect(attempt.verdict).toBe('failed');
    expect(JSON.stringify({ ...attempt, frames: [] })).not.toContain('hunter2');
  });

  // Two secrets of one width must give one picture. Two other texts must not, or the test would show nothing.
  test.concurrent.for([
    ['text', (value) => `<p>Key: ${value}`],
    ['text split by markup', (value) => `<p><b>${value.slice(0, 10)}</b>${value.slice(10)}`],
    ['a field', (value) => `<input value="${value}">`],
    ['a frame', (value) => `<iframe style="margin:90px" srcdoc="<tt>${value}"></iframe>`],
    ['a shadow root', (value) => `<div><template shadowrootmode=open>${value}</template></div>`],
    ['a modal dialog', (value) => `<dialog id=d>${value}</dialog><script>d.showModal()</script>`],
  ])('a secret in %s is masked', async ([, show], { expect }) => {
    for (const viewport of ['desktop', 'phone']) {
      const frame = async (value) =>
        frameOf(
          await walk(`<style>*{font:16px monospace}</style>Page${show(value)}`, {
            viewport,
            steps: ['See "Page"'],
          }),
        );
      expect((await frame(PASSWORD)) === (await frame('c0rrect b&ttery!'))).toBe(true);
      expect((await frame('not a secret 1')) === (await frame('not a secret 2'))).toBe(false);
    }
  });

  test('mask covers other things, keeps them out of reasons, and hides nothing from the steps', async () => {
    const page =
      '<p class=who style="position:fixed;margin:0;left:100px;top:100px;width:200px;background:red">Customer 771</p>';
    const attempt = await walk(page, ['See "Customer 771"', 'See "Nope"'], { mask: [{ css: '.who' }] });
    expect(attempt).toMatchObject({
      steps: [{ ok: true }, { ok: false }],
      reason: 'Expected "Nope", found "•••".',
    });
    const { at } = await pixelsOf(frameOf(attempt));
    expect([at(290, 105), at(320, 105)]).toEqual([
      [43, 48, 59],
      [255, 255, 255],
    ]);
  });
});
