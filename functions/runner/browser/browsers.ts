import { originsOf, type Site } from '../../../shared/config/config.ts';
import type { Environment } from '../../../shared/secret/secrets.ts';
import { withHeaders } from '../secrets.ts';
import { type Gate, openGate, type SiteHeaders } from './gate.ts';
import { launchBrowser } from './launch.ts';
import { startProxy } from './proxy.ts';
import { isPublic } from './reach.ts';

const IDLE_MS = 60_000;

export type Launched = Awaited<ReturnType<typeof launchBrowser>> & { gate: Gate; proxy: string };

export type Browsers = ReturnType<typeof browsers>;

/** Launches a browser when one is needed, again if it dies, and closes it when it has been idle. */
export function browsers(environment: Environment) {
  const running = new Map<string, { launched: Promise<Launched>; users: number; idle?: NodeJS.Timeout }>();

  async function launch(site: SiteHeaders, onExit: () => void): Promise<Launched> {
    const proxy = await startProxy(isPublic);
    try {
      const launched = await launchBrowser(environment);
      launched.browser.on('disconnected', proxy.close).on('disconnected', onExit);
      return { ...launched, gate: await openGate(launched.session, site), proxy: proxy.address };
    } catch (error) {
      proxy.close();
      onExit();
      throw error;
    }
  }

  async function shut(key: string): Promise<void> {
    const entry = running.get(key);
    running.delete(key);
    clearTimeout(entry?.idle);
    await entry?.launched.then(
      ({ browser }) => browser.close(),
      () => {},
    );
  }

  return {
    async use<T>(site: Site, work: (launched: Launched) => Promise<T>): Promise<T> {
      // The gate adds headers for a whole browser, so a site that has some gets a browser to itself.
      const headers = withHeaders(site, environment);
      const own = { headers, origins: Object.keys(headers).length > 0 ? originsOf(site) : [] };
      const key = JSON.stringify(own);
      const forget = () => void (running.get(key) === entry && running.delete(key));
      const entry = running.getOrInsertComputed(key, () => ({ launched: launch(own, forget), users: 0 }));
      clearTimeout(entry.idle);
      entry.users += 1;
      try {
        return await work(await entry.launched);
      } finally {
        entry.users -= 1;
        if (entry.users === 0 && running.get(key) === entry)
          entry.idle = setTimeout(() => shut(key), IDLE_MS).unref();
      }
    },
    close: async () => void (await Promise.all([...running.keys()].map(shut))),
  };
}
