import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { browserProgram } from '../../../functions/runner/browser/chromium.ts';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { PROJECT, startBoard, withPictures } from '../../support/board.ts';
import { edit } from '../../support/fixing.ts';
import { criteria, startService } from '../../support/service.ts';

const MARKUP = '<img src=x onerror=alert(1)></title></style><b>bold';

let browser;
beforeAll(async () => {
  const args = [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--no-first-run',
  ];
  browser = await chromium.launch({ ...(await browserProgram(process.env)), args });
});
afterAll(() => browser.close());

/** A tab, and all that went wrong in it or went to another host. */
async function newTab(options) {
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  const troubles = [];
  page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()));
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on(
    'request',
    (request) => request.url().startsWith('http://127.0.0.1:') || troubles.push(request.url()),
  );
  return { page, troubles };
}

async function violationsOn(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`);
}

/** A project with a bit of everything: a proven issue that was rolled back, a refused fix, a pause and a dead task. */
async function eventful(settings) {
  const service = await startService({ rollback: {}, model: () => edit('right'), time_zone: 'Asia/Kolkata' });
  const { gitlab, merge, deploy, drain, comment, production, lastNote, tasks } = service;
  await withPictures(service);
  production.reason = MARKUP;
  const [proven, failing] = [
    gitlab.openIssue(MARKUP, criteria('A', 'Open /', `Click "${MARKUP}"`)),
    gitlab.openIssue('New', criteria('B')),
  ];
  merge(proven);
  merge(failing, { edits: { 'src/a.js': 'wrong' } });
  production.faults = { A: ['failed'], B: 'failed' };
  await deploy();
  await gitlab.send(gitlab.test(gitlab.state.mergeRequests.at(-1)));
  await drain();
  const sheetOf = (issue) => /\/rolls\/\w+\?plan=issue-\d/.exec(lastNote(issue).body)[0];
  const fixed = sheetOf(failing);
  production.faults = { B: 'failed' };
  merge();
  await deploy({ bugs: { A: { verdict: 'failed', consoleErrors: [MARKUP], failedRequests: [MARKUP] } } });
  const broken = sheetOf(proven);
  await comment(proven, users.developer, '@proof-bot pause 2h');
  tasks.push({
    to: 'clerk',
    body: JSON.stringify({ about: 'roll', project: 'library/rooms', roll: MARKUP }),
    delay: 0,
    retries: 11,
  });
  await drain();
  return { ...service, ...(await startBoard(service, settings)), fixed, broken };
}

test('every page says what it should, with no script, no markup of others, and nothing that axe objects to', {
  timeout: 120_000,
}, async () => {
  const { url, fixed, broken } = await eventful({ open: true });
  const pages = [
    [
      '/',
      'Rolled back',
      'Traffic is pinned',
      '@proof-bot rollback undo',
      'Paused',
      '01:30',
      'Dead tasks',
      `#1 ${MARKUP}`,
      '#2 New',
    ],
    [`${PROJECT}/-/light-table`, MARKUP, '50% flaky', 'Last held'],
    [`${PROJECT}/-/history?plan=issue-1`, MARKUP, 'Roll 1', 'flaky', 'a try for a rollback'],
    [`${PROJECT}/-/chain`, 'Verified just now', 'These 5 rolls'],
    [
      broken,
      `Click "${MARKUP}"`,
      'Console errors (1)',
      '25.00% changed',
      'Traffic moved back',
      'Production has changed since',
      'browser seconds',
    ],
    [fixed, 'The guard', 'waits for a person', 'Merging is left to people', 'model tokens in 1 call'],
  ];
  const [plain, phone, desk] = [
    await newTab({ javaScriptEnabled: false }),
    await newTab({ viewport: { width: 360, height: 700 }, colorScheme: 'dark' }),
    await newTab(),
  ];
  for (const [path, ...texts] of pages) {
    await Promise.all([plain, phone, desk].map(({ page }) => page.goto(url + path)));
    const shown = await plain.page.innerText('main');
    expect(
      texts.filter((text) => !shown.includes(text)),
      shown,
    ).toEqual([]);
    expect(shown).not.toMatch(/undefined|\bfalse\b|NaN/);
    expect([await violationsOn(phone.page), await violationsOn(desk.page)], path).toEqual([[], []]);
    expect(await phone.page.evaluate('document.documentElement.scrollWidth'), path).toBe(360);
  }
  expect([plain, phone, desk].flatMap(({ troubles }) => troubles)).toEqual([]);
});

test.for([true, false])(
  'a frame is enlarged, stepped through and compared by keyboard (with a script: %s)',
  async (javaScriptEnabled) => {
    const { url, broken } = await eventful({ open: true });
    const { page, troubles } = await newTab({ javaScriptEnabled });
    await page.goto(url + broken);
    const go = (key, link) =>
      javaScriptEnabled ? page.keyboard.press(key) : page.getByRole('link', { name: link }).press('Enter');
    const enlarged = () => page.locator('.frame:target figcaption').innerText();

    await page.getByRole('link', { name: 'The frame of step 1' }).press('Enter');
    await go('ArrowRight', 'Next');
    await go('ArrowRight', 'Next');
    await expect.poll(enlarged).toContain('3 stopped');
    await go('ArrowLeft', 'Previous');
    await expect.poll(enlarged).toMatch(/^2 Click/);
    expect(await page.locator('h1').isVisible()).toBe(false);

    if (javaScriptEnabled) {
      await page.getByRole('slider').press('End');
      expect(
        await page.locator('.frame:target .before').evaluate((image) => getComputedStyle(image).clipPath),
      ).toMatch(/^inset\(0px 0% /);
      expect(
        (await violationsOn(page)).filter(
          (one) => !/^(landmark-one-main|page-has-heading-one|region)/.test(one),
        ),
      ).toEqual([]);
    }
    await page.getByRole('radio', { name: 'Changes' }).press('Space');
    expect(await page.getByRole('img', { name: 'What has changed, in red' }).isVisible()).toBe(true);
    await go('Escape', 'Close');
    await expect.poll(() => page.locator(':focus img').getAttribute('alt')).toBe('The frame of step 2');
    expect(troubles).toEqual([]);
  },
);

test('a note leads through signing in with GitLab to its sheet, and signing out shuts it', async () => {
  const { url, broken } = await eventful();
  const { page } = await newTab();
  expect([(await page.goto(url + broken)).status(), await violationsOn(page)]).toEqual([401, []]);
  await page.getByRole('link', { name: 'Sign in with GitLab' }).click();
  await page.getByRole('link', { name: 'reporter' }).click();
  await page.waitForURL(url + broken);
  await expect
    .poll(() => page.getByRole('img', { name: 'Where it stopped' }).evaluate((image) => image.naturalWidth))
    .toBe(320);
  expect(await page.context().cookies()).toMatchObject([
    { name: 'proof_session', httpOnly: true, sameSite: 'Lax', path: '/board' },
  ]);

  expect([(await page.goto(`${url}/rolls/${'0'.repeat(64)}`)).status(), await violationsOn(page)]).toEqual([
    404,
    [],
  ]);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.waitForURL(`${url}/`);
  expect((await page.goto(url + broken)).status()).toBe(401);
});
