import { originsOf, type Site } from '../../shared/config/config.ts';
import { messageOf } from '../../shared/input/problem.ts';
import type { WalkedCheck } from '../../shared/plan/plan.ts';
import type { Session } from '../../shared/runner/runner.ts';
import type { Environment } from '../../shared/secret/secrets.ts';
import type { Browsers } from './browser/browsers.ts';
import { openVisit } from './browser/visit.ts';
import type { Stage } from './scene.ts';
import { Stop } from './stop.ts';
import { attemptValues } from './values.ts';

export interface Theatre {
  browsers: Browsers;
  environment: Environment;
}

interface Setting extends Pick<WalkedCheck, 'time_zone' | 'locale' | 'viewport'> {
  site: Site;
  sessions?: Record<string, Session>;
  /** The account whose steps are to run, which may then open its own origins. */
  signingIn?: string;
}

/** Runs `work` in a fresh browser context, and clears up after it. */
export function onStage<T>(
  { browsers, environment }: Theatre,
  setting: Setting,
  work: (stage: Stage) => Promise<T>,
): Promise<T> {
  const { site, sessions = {}, signingIn, time_zone: timeZone = site.time_zone, locale = 'en-US' } = setting;
  const originsFor = (...accounts: (string | undefined)[]) =>
    originsOf(
      site,
      accounts.flatMap((name) => site.accounts[name ?? '']?.origins ?? []),
    );

  return browsers.use(site, async (launched) => {
    const visit = await openVisit(launched, {
      origins: originsFor(signingIn),
      reachable: originsFor(signingIn, ...Object.keys(sessions)),
      timeZone,
      locale,
      device: setting.viewport ?? 'desktop',
    });
    try {
      return await work({
        site,
        environment,
        visit,
        values: attemptValues(environment, timeZone),
        locale,
        sessions,
      });
    } finally {
      await visit.close();
    }
  });
}

/** What we didn't foresee says nothing about the site. */
export function asStop(error: unknown): Stop {
  return error instanceof Stop
    ? error
    : new Stop('not_checked', `The browser failed: ${messageOf(error).split('\n')[0]}`);
}
