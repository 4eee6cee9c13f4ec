import { randomUUID } from 'node:crypto';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { lineUpOf } from '../../functions/replay/light-table.ts';
import { beginRoll, finishRoll } from '../../functions/replay/roll.ts';
import { localRunner } from '../../functions/runner/runner.ts';
import { openHome } from '../../infra/local/home.ts';
import { keepDocument } from '../../shared/blobs/documents.ts';
import { surroundingsOf } from '../../shared/config/config.ts';
import { readConfig } from '../../shared/config/read-config.ts';
import { validatePlan } from '../../shared/plan/review-plan.ts';
import { withResult } from '../../shared/roll/roll.ts';
import { folderWith } from './scratch.ts';
import { startSite } from './site.ts';

/** A real browser for one test file, and ways to send it through small sites. */
export function walking(environment = {}) {
  const runner = localRunner({ ...process.env, ...environment });
  const sites = [];
  afterAll(() => Promise.all([runner, ...sites].map((one) => one.close())));

  async function serve(routes) {
    const site = await startSite(typeof routes === 'string' ? { '/': routes } : routes);
    sites.push(site);
    return site;
  }

  async function projectOn(routes, settings = {}) {
    const { url } = routes.url ? routes : await serve(routes);
    const { config, problems } = readConfig(
      JSON.stringify({ projects: [{ id: 'test', url, timeout_ms: 1000, ...settings }] }),
    );
    expect(problems).toEqual([]);
    return config.projects[0];
  }

  function checksOf(project, written) {
    const checks = written.map((check) => ({
      criterion: 'It works',
      ...(Array.isArray(check) ? { steps: check } : check),
    }));
    const { plan, problems } = validatePlan(JSON.stringify({ checks }), 'test', surroundingsOf(project));
    expect(problems).toEqual([]);
    return plan.checks;
  }

  /** One attempt, with no confirmation to hide a wrong first answer. */
  async function walk(routes, check, settings) {
    const site = await projectOn(routes, settings);
    return runner.walk({ site, check: checksOf(site, [check])[0], sessions: {} });
  }

  /** A whole roll of one plan: signed in, confirmed, and with the commit read. */
  async function roll(routes, checks, { commit = null, home = openHome(folderWith()), ...settings } = {}) {
    const project = await projectOn(routes, settings);
    const darkroom = { ...home, project, runner, log() {} };
    const plan = await keepDocument(home.blobs, { checks: checksOf(project, checks) });
    const begun = await beginRoll(
      darkroom,
      randomUUID(),
      commit,
      lineUpOf([{ subject: 'plan', source: 'plan', title: 'Plan', plan }]),
    );
    const { entries } = await finishRoll(darkroom, begun, {});
    return { ...(await withResult(home.blobs, entries[0])), home };
  }

  /** Each row: a title, the site, the check, and "held" or "VERDICT at STEP: part of the reason". */
  function table(rows) {
    test.concurrent.for(rows)('%s', async ([, routes, check, wanted, settings], { expect }) => {
      const attempt = await walk(routes, check, settings);
      const [where, ...why] = wanted.split(': ');
      const stopped = attempt.verdict === 'held' ? 'held' : `${attempt.verdict} at ${attempt.steps.length}`;
      expect(stopped, attempt.reason).toBe(where);
      expect(attempt.reason ?? '').toContain(why.join(': '));
    });
  }

  return { runner, serve, projectOn, walk, roll, table };
}

export const frameOf = (attempt, step = -1) => attempt.frames[attempt.steps.at(step).frame];

export async function pixelsOf(png) {
  const { data, info } = await sharp(Buffer.from(png, 'base64'))
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const at = (x, y) => [...data.subarray((y * info.width + x) * 3, (y * info.width + x) * 3 + 3)];
  return { ...info, data, at };
}
