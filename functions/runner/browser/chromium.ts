import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { hasCode } from '../../../shared/input/problem.ts';
import type { Environment } from '../../../shared/secret/secrets.ts';
import { Stop } from '../stop.ts';
import { cacheFolder } from './cache.ts';
import { fontConfig } from './fonts.ts';

/** Chrome or Edge, where their installers put them. */
export function installedBrowser(platform: NodeJS.Platform, environment: Environment): string {
  const { HOME, LOCALAPPDATA, ProgramFiles, 'ProgramFiles(x86)': olderPrograms } = environment;
  const [folders, programs] =
    platform === 'win32'
      ? [
          [ProgramFiles, olderPrograms, LOCALAPPDATA],
          ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'],
        ]
      : [
          ['/Applications', HOME && join(HOME, 'Applications')],
          ['Google Chrome', 'Microsoft Edge', 'Chromium'].map((name) => `${name}.app/Contents/MacOS/${name}`),
        ];
  const found = programs
    .flatMap((program) => folders.flatMap((folder) => (folder ? join(folder, program) : [])))
    .find(existsSync);
  if (found) return found;
  throw new Stop(
    'not_checked',
    'No browser was found. Install Google Chrome or Microsoft Edge, or put the path of one in PROOF_BROWSER',
  );
}

/** The packaged Chromium on Linux and an installed browser elsewhere, unless PROOF_BROWSER names another. */
export async function browserProgram(environment: Environment) {
  // The browser runs other people's code, so it inherits none of our secrets.
  const { PATH, HOME, LD_LIBRARY_PATH, SystemRoot, PROOF_BROWSER: named } = environment;
  if (process.platform !== 'linux')
    return {
      executablePath: named || installedBrowser(process.platform, environment),
      env: { PATH, HOME, SystemRoot },
    };

  const cache = cacheFolder(environment);
  await mkdir(cache, { recursive: true });
  const executablePath = named || (await unpacked(cache));
  const env = { PATH, LD_LIBRARY_PATH, HOME: cache, FONTCONFIG_FILE: await fontConfig(cache) };
  return { executablePath, env: named ? env : { ...env, ...setAtStart(executablePath) } };
}

/**
 * Chromium sets these as it starts. Adding one moves its environment while other threads read it,
 * which now and then crashes it; changing one that is there does not.
 */
function setAtStart(program: string): Environment {
  return {
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    FC_FONTATIONS: '1',
    VK_ICD_FILENAMES: join(dirname(program), 'vk_swiftshader_icd.json'),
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
