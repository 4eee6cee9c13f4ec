import { once } from 'node:events';
import { connect } from 'node:net';
import { describe, expect, test } from 'vitest';
import { startProxy } from '../../../functions/runner/browser/proxy.ts';
import { isPublic, mayOpen } from '../../../functions/runner/browser/reach.ts';
import { attachment, plain, redirect, send } from '../../support/site.ts';
import { walking } from '../../support/walking.ts';

const { walk, roll, serve } = walking({ PROOF_SECRET_PASS: 'open-sesame' });

describe('judged without a connection', () => {
  test.each([
    '127.0.0.1',
    '0.0.0.0',
    '10.1.2.3',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.169.254',
    '100.64.0.1',
    '224.0.0.1',
    '::1',
    '::',
    'fe80::1',
    'fd00::1',
    '::ffff:10.0.0.1',
    '::10.0.0.1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
    'name',
  ])('%s is not public', (ip) => expect(isPublic(ip)).toBe(false));
  test.each(['8.8.8.8', '172.32.0.1', '2606:4700::1', '::ffff:8.8.8.8'])('%s is public', (ip) =>
    expect(isPublic(ip)).toBe(true),
  );

  test.each([
    'http://app.example/',
    'https://app.example:8443/',
    'https://app.example.evil.example/',
    'https://app.example@evil.example/',
    'file:///etc/hostname',
    'data:text/html,x',
    'javascript:1',
    'view-source:https://app.example/',
  ])('%s is off the site', (address) => expect(mayOpen(address, ['https://app.example'])).toBe(false));
  test('the site is on it, however it is spelt', () =>
    expect(mayOpen('HTTPS://App.Example:443/x', ['https://app.example'])).toBe(true));
});

describe('the browser stays on the site', () => {
  const click = ['Click "Go"', 'See "Elsewhere"'];
  test.concurrent.for([
    ['a link', (to) => `<a href=${to}>Go</a>`, click],
    ['a new tab', (to) => `<a href=${to} target=_blank>Go</a>`, click],
    [
      'a new tab that redirects',
      (to) => ({ '/': '<a href=/r target=_blank>Go</a>', '/r': redirect(to) }),
      click,
    ],
    ['a posted form', (to) => `<form method=post action=${to}><button>Go</button></form>`, click],
    ['a script', (to) => `<script>location = '${to}'</script>`, ['See "Elsewhere"']],
    ['two redirects', (to) => ({ '/': redirect('/r'), '/r': redirect(to) }), ['Open /', 'See "Elsewhere"']],
    [
      'a remembered address',
      (to) => `<p>${to}</p>`,
      ['Remember css "p" as next', 'Open [[next]]', 'See "Elsewhere"'],
    ],
    ['a request', (to) => ({ '/r': redirect(to) }), ['Request /r']],
    [
      'a download',
      (to) => ({ '/': '<a href=/r>Go</a>', '/r': redirect(`${to}/file`) }),
      ['Download "Go" as f', 'See "Elsewhere" in file f'],
    ],
    [
      'a link with a download attribute',
      (to) => ({ '/': '<a href=/r download>Go</a>', '/r': redirect(`${to}/file`) }),
      ['Download "Go" as f', 'See "Elsewhere" in file f'],
    ],
  ])('%s', async ([, routesTo, steps], { expect }) => {
    const other = await serve({ '/': 'Elsewhere', '/file': attachment('f.txt', 'Elsewhere') });
    const refused = await walk(routesTo(other.url), steps);
    expect([refused.verdict, refused.reason, other.requests]).toEqual([
      'needs_person',
      expect.stringContaining('off the site'),
      [],
    ]);
    expect(await walk(routesTo(other.url), steps, { origins: [other.url] })).toMatchObject({
      verdict: 'held',
    });
  });

  test.for(['file:///etc/hostname', 'data:text/html,Elsewhere', 'javascript:document.write("Elsewhere")'])(
    'a remembered %s is not opened',
    async (address) => {
      expect(
        await walk(`<p>${address}</p>`, ['Remember css "p" as next', 'Open [[next]]', 'See "Elsewhere"']),
      ).toMatchObject({ verdict: 'needs_person' });
    },
  );

  test('no sub-request reaches a loopback server that is not configured', async () => {
    const other = await serve({ '*': plain('') });
    const asking = (
      to,
    ) => `<img src=${to}/img><iframe src=${to}/frame></iframe><script src=${to}/script></script><img src=/bounce><link rel=prefetch href=${to}/prefetch><script>
      navigator.sendBeacon('${to}/beacon');
      new Worker(URL.createObjectURL(new Blob(["fetch('${to}/worker')"])));
      const socket = new Promise((resolve) => { new WebSocket('${to.replace('http', 'ws')}/socket').onclose = resolve });
      Promise.allSettled([socket, fetch('${to}/fetch')]).then(() => document.body.append('Asked'))</script>`;
    const steps = ['See "Asked" waiting up to 10000 ms', 'Don\'t see "Error"'];
    for (const host of ['127.0.0.1', 'localhost', '2130706433']) {
      const to = other.url.replace('127.0.0.1', host);
      const attempt = await walk({ '/': asking(to), '/bounce': redirect(`${to}/bounced`) }, steps);
      expect([attempt.verdict, other.requests]).toEqual(['held', []]);
      expect(attempt.failedRequests.join()).toContain('private and not in origins');
    }
    await walk({ '/': asking(other.url), '/bounce': redirect(`${other.url}/bounced`) }, steps, {
      origins: [other.url],
    });
    expect(other.requests.map(({ path }) => path)).toEqual(
      expect.arrayContaining(['/img', '/frame', '/fetch', '/bounced', '/socket']),
    );
  });

  test('web security is on', async () => {
    const api = await serve({
      '/closed': plain('Data'),
      '/open': send('text/plain', 'Data', { 'access-control-allow-origin': '*' }),
    });
    const reading = (path) =>
      walk(
        `<script>fetch('${api.url}${path}').then((r) => r.text()).then((text) => document.body.append(text))</script><body>`,
        ['See "Data"'],
        { origins: [api.url] },
      );
    expect(await reading('/open')).toMatchObject({ verdict: 'held' });
    expect(await reading('/closed')).toMatchObject({
      verdict: 'failed',
      consoleErrors: expect.arrayContaining([expect.stringContaining('CORS')]),
    });
  });

  test("extra headers go to the site's origins, and not to where it signs in", async () => {
    const sso = await serve({ '*': plain('') });
    const site = await serve({
      '/': `Home<img src=${sso.url}/direct><img src=/bounce><script>fetch('/api')</script>`,
      '/bounce': redirect(`${sso.url}/bounced`),
      '*': plain('abcdef1'),
    });
    const settings = {
      commit: 'abcdef1',
      headers: { 'X-Pass': '[[secret.PASS]]' },
      accounts: { member: { origins: [sso.url], steps: ['See "Home"'] } },
    };
    expect((await roll(site, [['Sign in as member', 'Request /api']], settings)).verdict).toBe('held');
    expect(new Set(sso.requests.map(({ path, headers }) => `${path} ${headers['x-pass']}`))).toEqual(
      new Set(['/direct undefined', '/bounced undefined']),
    );
    expect(
      site.requests.filter(
        ({ headers }) =>
          headers['x-pass'] !== 'open-sesame' || !headers['user-agent'].includes('ProofOfDone/'),
      ),
    ).toEqual([]);
  });
});

test('the proxy carries a connection to an address that it allows', async () => {
  const [site, proxy] = await Promise.all([serve('Through'), startProxy((ip) => ip === '127.0.0.1')]);
  const socket = connect(Number(new URL(proxy.address).port), '127.0.0.1');
  const exchange = async (bytes) => socket.write(Buffer.from(bytes)) && (await once(socket, 'data'))[0];
  const port = Number(new URL(site.url).port);
  await exchange([5, 1, 0]);
  expect((await exchange([5, 1, 0, 3, 9, ...Buffer.from('127.0.0.1'), port >> 8, port & 255]))[1]).toBe(0);
  expect(String(await exchange('GET / HTTP/1.1\r\nhost: site\r\n\r\n'))).toContain('Through');
  proxy.close();
});
