import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { LaunchOptions } from 'playwright-core';
import { hasCode } from '../../../shared/input/problem.ts';
import type { Environment } from '../../../shared/secret/secrets.ts';
import { cacheFolder } from './cache.ts';
import { fontConfig } from './fonts.ts';

// Chromium reads one such list, the last, so ours has to include what Playwright relies on.
// biome-ignore format: a word list reads best as a paragraph
const featuresOff = [
  // A new compositor for each page costs a tenth of a check's time, and no page can tell.
  'RenderDocument',
  // It paints the whole page once more for each frame.
  'CDPScreenshotNewSurface',
  // These change what Playwright is told of navigations, requests and storage.
  'AvoidCorsURLLoaderRestartOnRedirect', 'AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable', 'HttpsUpgrades', 'PaintHolding', 'ThirdPartyStoragePartitioning',
  // These call home.
  'AimEnabled', 'LensOverlay', 'MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints', 'PreconnectToSearch',
];

// The package's own list is not used: it turns web security off.
const args = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--no-pings',
  '--disable-smooth-scrolling',
  '--font-render-hinting=none',
  // Everything else goes through our proxy, which carries no UDP.
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  // One session then reaches every frame of a tab. The same-origin policy is untouched.
  '--disable-site-isolation-trials',
  '--enable-blink-features=ComputedAccessibilityInfo',
  // An animation that is posed for a frame must not run on in the compositor.
  '--disable-threaded-animation',
  // Repainting a part of a tile shades its edges differently, and equal pages must give equal bytes.
  '--disable-partial-raster',
  `--disable-features=${featuresOff.join()}`,
];

/** The packaged Chromium on Linux and an installed Chrome elsewhere, unless PROOF_BROWSER names another. */
export async function launchOptions(environment: Environment): Promise<LaunchOptions> {
  const common = { args, handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const executablePath = environment.PROOF_BROWSER;
  if (process.platform !== 'linux')
    return { ...common, ...(executablePath ? { executablePath } : { channel: 'chrome' }) };

  const cache = cacheFolder(environment);
  await mkdir(cache, { recursive: true });
  // The browser runs other people's code, so it inherits none of our secrets.
  const { PATH, TMPDIR, LD_LIBRARY_PATH } = environment;
  return {
    ...common,
    executablePath: executablePath ?? (await unpacked(cache)),
    env: { PATH, TMPDIR, LD_LIBRARY_PATH, HOME: cache, FONTCONFIG_FILE: await fontConfig(cache) },
  };
}

async function unpacked(cache: string): Promise<string> {
  const entry = import.meta.resolve('@sparticuz/chromium');
  const folder = join(cache, `chromium-${statSync(new URL('../bin/chromium.br', entry)).size}`);
  if (existsSync(folder)) return join(folder, 'chromium');

  // The package unpacks into TMPDIR and trusts whatever it finds there, half-written or not.
  const staging = await mkdtemp(`${folder}-`);
  try {
    const script = `await (await import(${JSON.stringify(entry)})).default.executablePath()`;
    await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
      env: { TMPDIR: staging },
    });
    await rename(staging, folder);
  } catch (error) {
    await rm(staging, { recursive: true, force: true });
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
  }
  return join(folder, 'chromium');
}
