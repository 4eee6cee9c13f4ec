import { describe, expect, test } from 'vitest';
import { after, inTurn, plain, redirect, send } from '../../support/site.ts';
import { walking } from '../../support/walking.ts';

const { table, walk, serve, runner, projectOn } = walking();
const out = '<p id=o></p>';
const says = (text) => `onclick="top.o.textContent = '${text}'"`;
const button = (name, more = '') => `<button ${says(`Did ${name}.`)} ${more}>${name}</button>`;
const save = ['Click "Save"', 'See "Did Save."'];

describe('targets', () => {
  const rows = `<table><tr><th>Room<th><tr><td>One<td><button ${says('First')}>Book</button><tr><td>Two<td><button ${says('Second')}>Book</button></table>${out}`;
  const form = '<label>Name <b>*</b><input placeholder="Your name" data-testid=who></label>';

  // biome-ignore format: a row a line
  table([
    ['"Save" beside "Save draft"', button('Save draft') + button('Save') + out, save, 'held'],
    ['"Save draft" alone', button('Save draft') + out, save, 'failed at 1: the nearest are button "Save draft"'],
    ['a hidden twin is no rival', button('Save', 'hidden') + button('Save') + out, save, 'held'],
    ['a heading of the same name is no rival', `<h1>Save</h1>${button('Save')}${out}`, save, 'held'],
    ['two that match', rows, ['Click "Book"', 'See "First"'], 'needs_person at 1: 2 elements match "Book": button "Book" in "One Book"; button "Book" in "Two Book"'],
    ['nth', rows, ['Click the 2nd button "Book"', 'See "Second"'], 'held'],
    ['nth past the end', rows, ['Click the 3rd button "Book"', 'See "Second"'], 'failed at 1: found only button "Book"'],
    ['within and has_text', rows, ['Click "Book" within row with text "Two"', 'See "Second"', 'Count 2 of button "Book"'], 'held'],
    ['each way to name a field', form, ['Fill label "Name" with "a"', 'See value "a" in placeholder "Your name"', 'Fill test id "who" with "b"', 'See value "b" in css "input"', 'Fill "Name" with ""', 'See value "" in textbox "Name"'], 'held'],
    ['a text target', `<div ${says('Opened')}>More <i>details</i></div>${out}`, ['Click text "More details"', 'See "Opened"'], 'held'],
    ['a name from aria-label', `<button aria-label=Save ${says('Did Save.')}>💾</button>${out}`, save, 'held'],
    ["a name from an image's alt", `<a href=#x ${says('Did Save.')}><img alt=Save width=20 height=20></a>${out}`, ['Click link "Save"', 'See "Did Save."'], 'held'],
    ['a password field by label and role', '<label>Password <input type=password></label>', ['Fill "Password" with "x"', 'See textbox "Password"'], 'held'],
    ['a link is no button', '<a href=/x>Save</a>', ['See button "Save"'], 'failed at 1: the nearest are link "Save"'],
    ['an open shadow root', `<div><template shadowrootmode=open>${button('Save')}</template></div>${out}`, save, 'held'],
    ['a frame in a frame, below the fold', { '/': `${out}<iframe style="margin:1500px 80px;border:9px solid" src=/a></iframe>`, '/a': '<iframe style="margin-top:300px" src=/b></iframe>', '/b': button('Save') }, save, 'held'],
    ['a sandboxed frame with no scripts', '<iframe sandbox srcdoc="<label>Name <input></label>"></iframe>', ['Fill "Name" with "Ada"', 'See value "Ada" in "Name"'], 'held'],
    ['one in the page and one in a frame', { '/': `${button('Save')}<iframe src=/a></iframe>`, '/a': button('Save') }, save, 'needs_person at 1: 2 elements'],
    ['a twin behind a modal dialog', `${button('Save').replace('Did', 'Not')}<dialog id=d>${button('Save')}</dialog>${out}<script>d.showModal()</script>`, save, 'held'],
    ['a heading behind a modal dialog is still seen', '<h1>Rooms</h1><dialog id=d>Hello</dialog><script>d.showModal()</script>', ['See "Rooms"', 'See dialog'], 'held'],
    ['a button under aria-hidden is still there to see', `<h1>Shop</h1><div aria-hidden=true>${button('Save')}</div>`, ['See "Shop"', 'Don\'t see button "Save"'], 'failed at 2'],
    ['CSS that is no selector', 'Hello', ['See css "p[["'], 'needs_person at 1: is not a CSS selector'],
  ]);

  test('a control in a frame of another origin is found, and is in the outline', async () => {
    const widget = await serve('<button onclick="this.textContent = \'Paid\'">Pay</button>');
    const page = `<iframe src="${widget.url.replace('127.0.0.1', 'localhost')}"></iframe><div><template shadowrootmode=open><input aria-label=Coupon></template></div>`;
    const settings = { origins: [widget.url.replace('127.0.0.1', 'localhost')] };
    expect((await walk(page, ['Click "Pay"', 'See "Paid"'], settings)).verdict).toBe('held');
    const { nodes } = await runner.outline({ site: await projectOn(page, settings), address: '/' });
    expect(nodes.map(({ depth, role, name }) => `${depth} ${role} ${name}`)).toEqual([
      '0 frame ',
      '1 button Pay',
      '0 textbox Coupon',
    ]);
  });
});

describe('input is real', () => {
  const banner = `<div id=b style="position:fixed;inset:0;background:#0008"><button onclick="b.remove()" style="margin:300px">Accept cookies</button></div>`;
  const dismiss = { dismiss: [{ role: 'button', name: 'Accept cookies' }] };
  const confirming = `<button onclick="o.textContent = confirm('Sure?') ? 'Gone' : 'Kept'">Delete</button>${out}`;

  // biome-ignore format: a row a line
  table([
    ['events are trusted', `<button onclick="o.textContent = event.isTrusted">Save</button><input aria-label=N oninput="o.textContent = event.isTrusted + this.value">${out}`, ['Click "Save"', 'See "true"', 'Fill "N" with "x"', 'See "truex"'], 'held'],
    ['a control that stays disabled', button('Save', 'disabled') + out, save, 'failed at 1: found it disabled'],
    ['a control that becomes enabled', `${button('Save', 'id=s disabled')}${out}<script>setTimeout(() => { s.disabled = false }, 400)</script>`, save, 'held'],
    ['a control under a clear sheet', `${button('Save')}${out}<div style="position:fixed;inset:0"></div>`, save, 'failed at 1: covered by'],
    ['a field under a clear sheet', '<input aria-label=Name><div style="position:fixed;inset:0"></div>', ['Fill "Name" with "x"', 'See "x"'], 'failed at 1: covered by'],
    ['a control under a sticky header', `<div style="position:fixed;top:0;height:400px;width:100%;background:grey"></div><div style="height:1500px"></div>${button('Save')}${out}<div style="height:1500px"></div>`, save, 'held'],
    ['a cookie banner with no rule', button('Save') + out + banner, save, 'failed at 1: covered by div "Accept cookies"'],
    ['a cookie banner with a rule', button('Save') + out + banner, save, 'held', dismiss],
    ['a cookie banner that comes late', `${button('Save')}${out}<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', \`${banner}\`), 150)</script>`, save, 'held', dismiss],
    ['a cookie banner that is a modal dialog', `${button('Save')}${out}<dialog id=d><button onclick="d.close()">Accept cookies</button></dialog><script>d.showModal()</script>`, save, 'held', dismiss],
    ['a rule with no banner', button('Save') + out, save, 'held', dismiss],
    ['a control that slides in', `<style>@keyframes in{from{translate:600px}}</style>${button('Save', 'style="animation:in .7s"')}${out}`, save, 'held'],
    ['a dialog is accepted', confirming, ['Click "Delete"', 'See "Gone"'], 'held'],
    ['a dialog is dismissed', confirming, ['Click "Delete" and dismiss the dialog', 'See "Kept"'], 'held'],
    ['hover', '<style>div:not(:hover) p{display:none}</style><div><button>Menu</button><p>Sign out</div>', ['Don\'t see "Sign out"', 'Hover over "Menu"', 'See "Sign out"'], 'held'],
    ['fill, for a page that listens to keys', `<input aria-label=N onkeyup="o.textContent = 'Found ' + this.value">${out}`, ['Fill "N" with "Ada"', 'See "Found Ada"'], 'held'],
    ['fill replaces', '<input aria-label=N value=old><textarea aria-label=T>old</textarea>', ['Fill "N" with "नया 😀"', 'See value "नया 😀" in "N"', 'Fill "T" with "a\\nb"', 'See value "a b" in "T"'], 'held'],
    ['fill dates and numbers', '<input type=date aria-label=Day><input type=number aria-label=Seats>', ['Fill "Day" with "[[today+3]]"', 'See value "[[today+3]]" in "Day"', 'Fill "Seats" with "4"', 'See value "4" in "Seats"'], 'held'],
    ['a field that reshapes', `<input aria-label=Card oninput="this.value = this.value.replace(/(\\d{4})(?=\\d)/g, '$1 ')">`, ['Fill "Card" with "12345678"', 'See value "1234 5678" in "Card"'], 'held'],
    ['a field that keeps nothing', `<input aria-label=N oninput="this.value = ''">`, ['Fill "N" with "x"', 'See textbox'], "failed at 1: doesn't keep"],
    ['a read-only field', '<input aria-label=N readonly>', ['Fill "N" with "x"', 'See textbox'], 'failed at 1: read-only'],
    ['a wrong value', '<input aria-label=N value="Ada L">', ['See value "Ada" in "N"'], 'failed at 1: found "Ada L"'],
    ['select', `<label>Room <select onchange="o.textContent = this.value"><option>Room 21<option value=r2>Room 2</select></label>${out}`, ['Select "room 2" in "Room"', 'See "r2"', 'See value "Room 2" in "Room"'], 'held'],
    ['select a missing option', '<select aria-label=Room><option>Room 21</select>', ['Select "Room 2" in "Room"', 'See combobox'], 'failed at 1: found "Room 21"'],
    ["select in the page's own drop-down", `<div role=combobox aria-label=Room onclick="l.hidden = false">Pick</div><ul id=l role=listbox hidden><li role=option ${says('Picked')}>Two</ul>${out}`, ['Select "Two" in "Room"', 'See "Picked"'], 'held'],
    ['tick and untick, each twice', '<label><input type=checkbox> I agree</label>', ['Tick "I agree"', 'Tick "I agree"', 'See that "I agree" is checked', 'Untick "I agree"', 'Untick "I agree"', 'See that "I agree" is unchecked'], 'held'],
    ['tick a restyled box', '<input id=c type=checkbox style="display:none"><label for=c>I agree</label>', ['Tick "I agree"', 'See that checkbox "I agree" is checked'], 'held'],
    ['tick a box that refuses', '<label><input type=checkbox onclick="return false"> I agree</label>', ['Tick "I agree"', 'See checkbox'], 'failed at 1: leaves it as it was'],
    ['states', '<fieldset disabled><button>A</button></fieldset><button>B</button>', ['See that "A" is disabled', 'See that "B" is enabled', 'See that "B" is unchecked'], "failed at 3: can't be checked"],
    ['press', { '/': '<form action=/find><input name=q aria-label=Search></form>', '/find': 'Results' }, ['Fill "Search" with "a b"', 'Press Enter', 'See address containing "q=a b"', 'Go back', 'Press Enter in "Search"', 'See "Results"'], 'held'],
    ['upload', `<label>File <input type=file onchange="this.files[0].text().then((text) => { o.textContent = [this.files[0].name, this.files[0].type, text].join(' ') })"></label>${out}`, ['Upload "a.csv" containing "x,y" to "File"', 'See "a.csv text/csv x,y"'], 'held'],
    ['upload through a button in front of a hidden input', `<button onclick="i.click()">Attach</button><input id=i type=file hidden onchange="o.textContent = this.files[0].name">${out}`, ['Upload "a.txt" containing "x" to "Attach"', 'See "a.txt"'], 'held'],
    ['remember', { '/': '<b id=c>AB-12</b><a href=/next>Next</a>', '/next': 'Your code is AB-12' }, ['Remember css "#c" as code', 'Click "Next"', 'See "code is [[code]]"'], 'held'],
    ['remember nothing', '<b id=c style="display:block;height:9px"></b>', ['Remember css "#c" as code', 'See "[[code]]"'], 'failed at 1: it empty'],
  ]);

  test('a dialog is recorded on its step', async () => {
    const { steps } = await walk(confirming, ['Click "Delete"', 'See "Gone"']);
    expect(steps.map(({ dialogs }) => dialogs)).toEqual([['confirm "Sure?", accepted'], undefined]);
  });
});

describe('late hydration', () => {
  const wire =
    "f.value = ''; s.onclick = () => fetch('/save', { method: 'POST' }).then(() => { o.textContent = 'Saved ' + f.value })";
  const page = `<input id=f aria-label=Name><button id=s>Save</button>${out}`;
  const steps = ['Fill "Name" with "Ada"', 'Click "Save"', 'See "Saved Ada"'];

  test.concurrent.for([
    ['after a timer', `<script>setTimeout(() => { ${wire} }, 1500)</script>`],
    ['from a slow script', '<script async src=/app.js></script>'],
    [
      'after a request and a timer',
      `<script>fetch('/app.js').then(() => setTimeout(() => { ${wire} }, 300))</script>`,
    ],
    [
      'by nothing that we can watch',
      `<script>const timer = setInterval(() => { clearInterval(timer); s.onclick = () => fetch('/save').then(() => { o.textContent = 'Saved ' + f.value }) }, 3000)</script>`,
    ],
    ['at the load event', `<img src=/app.js><script>onload = () => { ${wire} }</script>`],
    [
      'in an animation frame',
      `<script>requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(() => { ${wire} }, 300)))</script>`,
    ],
    [
      'when the browser is idle',
      `<script>addEventListener('load', () => requestIdleCallback(() => setTimeout(() => { ${wire} }, 300)))</script>`,
    ],
  ])('a handler attached %s gets one click', async ([, script], { expect }) => {
    const site = await serve({
      '/': page + script,
      '/app.js': after(2500, send('text/javascript', wire)),
      '/save': plain(''),
    });
    expect(await walk(site, steps, { timeout_ms: 5000 })).toMatchObject({ verdict: 'held' });
    expect(site.hits('/save')).toBe(1);
  });

  test.concurrent('a handler that never comes fails, and a slow one is not clicked again', async ({
    expect,
  }) => {
    expect(await walk(page, steps)).toMatchObject({ verdict: 'failed' });
    const site = await serve({ '/': `${page}<script>${wire}</script>`, '/save': after(2500, plain('')) });
    expect(await walk(site, steps, { timeout_ms: 5000 })).toMatchObject({ verdict: 'held' });
    expect(site.hits('/save')).toBe(1);
  });
});

describe('getting about', () => {
  const app = {
    '*': `<a href=/rooms>Rooms</a><main></main><script>const draw = () => setTimeout(() => { document.querySelector('main').textContent = 'At ' + location.pathname }, 100); document.querySelector('a').onclick = (event) => { event.preventDefault(); history.pushState(0, '', '/rooms'); draw() }; onpopstate = draw; draw()</script>`,
  };
  const clock =
    '<meta name=viewport content="width=device-width"><script>document.write([new Date(0).toLocaleTimeString(), innerWidth, matchMedia("(pointer: coarse)").matches].join(" / "))</script>';
  const api = {
    '/api': send('application/json', '{"ok":true,"rooms":[{"id":1,"free":false},{"id":2,"free":true}]}', {
      'x-plan': 'gold',
    }),
  };

  // biome-ignore format: a row a line
  table([
    ['a single-page app', app, ['Click "Rooms"', 'See "At /rooms"', 'See address containing "/rooms"', 'Reload', 'See "At /rooms"', 'Go back', 'Don\'t see "At /rooms"'], 'held'],
    ['the old page is not judged while the new one loads', { '/': '<a href=/slow>Pay</a> Total', '/slow': after(600, 'Oops') }, ['Click "Pay"', 'See "Total"'], 'failed at 2'],
    ['a link to a new tab', { '/': 'Home <a href=/help target=_blank>Help</a>', '/help': after(300, 'Manual') }, ['Click "Help"', 'See "Manual"', 'Go back', 'See "Home"'], 'held'],
    ['a window that opens late and closes itself', { '/': `<button onclick="setTimeout(() => window.open('/pay'), 200)">Pay</button>${out}`, '/pay': '<button onclick="opener.o.textContent = \'Paid\'; window.close()">Confirm</button>' }, ['Click "Pay"', 'Click "Confirm"', 'See "Paid"'], 'held'],
    ['a page that redirects by script', { '/': '<script>location = "/a"</script>', '/a': '<meta http-equiv=refresh content="0;url=/b">', '/b': 'Arrived' }, ['See "Arrived"'], 'held'],
    ['a page that asks before it is left', { '/': '<a href=/b>Next</a><script>onbeforeunload = () => "Stay"</script>', '/b': 'Arrived' }, ['Click "Next"', 'See "Arrived"'], 'held'],
    ['a 404', { '/': 'Home' }, ['Open /gone', 'See "No such page"'], 'failed at 1: found status 404'],
    ['a 404 that is asked for', { '/': 'Home' }, ['Open /gone expecting status 404', 'See "No such page"'], 'held'],
    ['a 200 where a 404 is asked for', { '/': 'Home' }, ['Open / expecting status 404', 'See "Home"'], 'failed at 1: found status 200'],
    ['a 500 with no body', { '/': 'Home', '/x': plain('', 500) }, ['Open /x', 'See "Home"'], 'failed at 1: status 500'],
    ['a 403 on one page only', { '/': 'Home', '/x': plain('No', 403) }, ['Open /x', 'See "Home"'], 'failed at 1: status 403'],
    ['a redirect loop', { '/': redirect('/') }, ['Open /', 'See "Home"'], 'failed at 1: without end'],
    ['text that needs a reload', { '/': inTurn('Queued', 'Queued', 'Sent') }, ['See "Sent" reloading until it shows waiting up to 20000 ms'], 'held'],
    ['the same without reloading', { '/': inTurn('Queued', 'Sent') }, ['See "Sent"'], 'failed at 1'],
    ['the window is as large as the page', '<script>document.write([outerWidth, outerHeight, screen.width, document.visibilityState].join(" "))</script>', ['See "1280 720 1280 visible"'], 'held'],
    ['WebGL', '<script>document.write(document.createElement("canvas").getContext("webgl") ? "Drawn" : "Blank")</script>', ['See "Drawn"'], 'held'],
    ['defaults', clock, ['See "12:00:00 AM / 1280 / false"'], 'held'],
    ["a check's options", clock, { time_zone: 'Asia/Kolkata', locale: 'de-DE', viewport: 'phone', steps: ['See "05:30:00 / 390 / true"'] }, 'held'],
    ["the project's zone", clock, ['See "9:00:00 AM"'], 'held', { time_zone: 'Asia/Tokyo' }],
    ['a phone, on a page laid out for desktops', { '/': send('text/html', `<div style="margin:2500px 0 0 850px">${button('Save')}</div>${out}`) }, { viewport: 'phone', steps: save }, 'held'],
    ['a phone, on a page wider than it', `<div style="margin:1500px 0 0 2500px">${button('Save')}</div>${out}`, { viewport: 'phone', steps: save }, 'held'],
    ['a response', api, [{ do: 'expect_response', path: '/api', status: 200, headers: { 'X-Plan': 'gold' }, json: { rooms: [{ free: true }] } }], 'held'],
    ['a response with other JSON', api, [{ do: 'expect_response', path: '/api', json: { ok: 'true' } }], 'failed at 1: found ok = true'],
    ['a response with no such header', api, [{ do: 'expect_response', path: '/api', headers: { etag: 'x' } }], 'failed at 1: no etag header'],
    ['a response that is an error', api, ['Request /nope'], 'failed at 1: status 404'],
  ]);

  test("cleanup runs after a failure, with that attempt's values, and changes no verdict", async () => {
    const site = await serve({ '/': 'Home', '/make': 'Made', '/remove': 'Removed' });
    const cleanup = ['Click "Missing"', 'Open /remove?id=[[unique]]'];
    const failed = await walk(site, { steps: ['Open /make?id=[[unique]]', 'See "Nope"'], cleanup });
    const held = await walk(site, { steps: ['Open /make?id=[[unique]]', 'See "Made"'], cleanup });
    expect([failed.verdict, held.verdict, held.cleanup.map(({ ok }) => ok)]).toEqual([
      'failed',
      'held',
      [false, true],
    ]);
    const ids = site.requests.flatMap(({ url }) => url.split('?id=')[1] ?? []);
    expect(ids).toEqual([ids[0], ids[0], ids[2], ids[2]]);
    expect(ids[0]).not.toBe(ids[2]);
  });

  test('each check starts with no cookies or storage', async () => {
    const site = await serve(
      '<script>document.write(document.cookie || localStorage.seen ? "Again" : "Fresh"); document.cookie = localStorage.seen = "a=1"</script>',
    );
    for (const _ of [1, 2])
      expect((await walk(site, ['See "Fresh"', 'Reload', 'See "Again"'])).verdict).toBe('held');
  });

  test("a failure brings the page's console errors and failed requests", async () => {
    const attempt = await walk(
      {
        '/': "<button onclick=\"fetch('/api').then(() => { console.error('No room'); null.x })\">Book</button>",
        '/api': plain('', 500),
      },
      ['Click "Book"', 'See "Booked"'],
    );
    expect(attempt.failedRequests).toEqual([expect.stringMatching(/^GET .*\/api answered 500$/)]);
    expect(attempt.consoleErrors).toEqual(['No room', expect.stringContaining('TypeError')]);
    expect(attempt.reason).toMatch(/^Expected "Booked", found "Book"\. The page reported: GET/);
  });
});
