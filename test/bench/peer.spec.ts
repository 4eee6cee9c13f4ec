import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';

const { checks } = JSON.parse(readFileSync(join(process.env.BENCH_FOLDER, 'peer.json'), 'utf8'));

const locate = (page, { role, name, label }) =>
  label ? page.getByLabel(label, { exact: true }) : page.getByRole(role, { name, exact: true });

/** Each step as a Playwright user would write it. */
const actions = {
  goto: (page, { path }) => page.goto(path),
  click: (page, { target }) => locate(page, target).click(),
  fill: (page, { target, value }) => locate(page, target).fill(value),
  tick: (page, { target }) => locate(page, target).check(),
  expect_visible: (page, { target }) => expect(locate(page, target).first()).toBeVisible(),
  expect_text: (page, { text }) => expect(page.getByText(text).first()).toBeVisible(),
};

for (const [number, steps] of checks.entries()) {
  test(`check ${number}`, async ({ page }) => {
    for (const [index, step] of steps.entries()) {
      await actions[step.do](page, step);
      await expect(page).toHaveScreenshot(`${number}-${index}.png`);
    }
  });
}
