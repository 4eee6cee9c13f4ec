import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { hasCode } from '../../../shared/input/problem.ts';
import type { Environment } from '../../../shared/secret/secrets.ts';
import { cacheFolder } from './cache.ts';
import { fontConfig } from './fonts.ts';

const installedChrome: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  win32: 'C:/Program Files/Google/Chrome/Application/chrome.exe',
};

/** The packaged Chromium on Linux and an installed Chrome elsewhere, unless PROOF_BROWSER names another. */
export async function browserProgram(environment: Environment) {
  // The browser runs other people's code, so it inherits none of our secrets.
  const { PATH, HOME, LD_LIBRARY_PATH, SystemRoot, PROOF_BROWSER: named } = environment;
  if (process.platform !== 'linux')
    return {
      executablePath: named || (installedChrome[process.platform] ?? 'chromium'),
      env: { PATH, HOME, SystemRoot },
    };

  const cache = cacheFolder(environment);
  await mkdir(cache, { recursive: true });
  return {
    executablePath: named || (await unpacked(cache)),
    env: { PATH, LD_LIBRARY_PATH, HOME: cache, FONTCONFIG_FILE: await fontConfig(cache) },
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
