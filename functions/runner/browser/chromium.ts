import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { LaunchOptions } from 'playwright-core';
import { hasCode } from '../../../shared/input/problem.ts';
import type { Environment } from '../../../shared/secret/secrets.ts';
import { fontConfig } from './fonts.ts';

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
];

/** The packaged Chromium on Linux and an installed Chrome elsewhere, unless PROOF_BROWSER names another. */
export async function launchOptions(environment: Environment): Promise<LaunchOptions> {
  const common = { args, handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const executablePath = environment.PROOF_BROWSER;
  if (process.platform !== 'linux')
    return { ...common, ...(executablePath ? { executablePath } : { channel: 'chrome' }) };

  const cache = join(environment.XDG_CACHE_HOME || join(homedir(), '.cache'), 'proof-of-done');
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
