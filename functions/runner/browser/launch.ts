import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { ConnectOverCDPTransport } from 'playwright-core';
import { messageOf } from '../../../shared/input/problem.ts';
import type { Environment } from '../../../shared/secret/secrets.ts';
import { Stop } from '../stop.ts';
import { browserProgram } from './chromium.ts';
import { flagsForThisMachine } from './flags.ts';
import { sharedWire } from './wire.ts';

const MAX_COMPLAINT = 4000;

/**
 * The browser paints its window at each change, for nobody, and Playwright makes the window as large
 * as the page. In a window of one pixel the page keeps its size, and is painted only for frames.
 */
function withWindowsShrunk(transport: ConnectOverCDPTransport): ConnectOverCDPTransport {
  const { send } = transport;
  transport.send = (message: { method?: string; params?: object }) =>
    send(
      message.method === 'Browser.setWindowBounds'
        ? { ...message, params: { ...message.params, bounds: { width: 1, height: 1 } } }
        : message,
    );
  return transport;
}

/** A process that is killed runs no handler, so a shell waits for our end of a pipe to close, and clears up. */
function startUndertaker(group: number | undefined, folder: string) {
  if (!group || process.platform === 'win32') return undefined;
  const script = 'trap "" HUP TERM; read _; kill -s KILL -- "-$0"; rm -rf "$1" || { sleep 1; rm -rf "$1"; }';
  return spawn('/bin/sh', ['-c', script, String(group), folder], {
    env: { PATH: process.env.PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  }).on('error', () => {});
}

type Program = Awaited<ReturnType<typeof browserProgram>>;

/** Starts a browser, with its sandbox where the machine allows one. A start that fails is tried once more. */
export async function launchBrowser(environment: Environment) {
  const program = await browserProgram(environment);
  // Chromium refuses the sandbox to root. For anyone else, only Chromium knows whether it can have one.
  let sandboxed = process.getuid?.() !== 0;
  for (let failures = 0; ;) {
    const outcome = await start(program, sandboxed);
    if (outcome.complaint === undefined) return outcome.launched;
    const { complaint } = outcome;
    if (sandboxed && /sandbox|namespace|zygote_host/i.test(complaint)) sandboxed = false;
    else if (++failures === 2) {
      const hint = complaint.includes('shared libraries') ? '. Install libnss3, libnspr4 and libexpat1' : '';
      const cause = /.*FATAL.*/.exec(complaint)?.[0] ?? complaint.split('\n')[0];
      throw new Stop('not_checked', `The browser did not start: ${cause}${hint}`);
    }
  }
}

/** All that the browser writes is in one folder, which goes when it does. */
async function start({ executablePath, env }: Program, sandboxed: boolean) {
  const folder = mkdtempSync(join(tmpdir(), 'proof-browser-'));
  const child = spawn(
    executablePath,
    [
      ...flagsForThisMachine(),
      ...(sandboxed ? [] : ['--no-sandbox']),
      `--user-data-dir=${join(folder, 'profile')}`,
    ],
    {
      env: { ...env, TMPDIR: folder },
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
      // In a group of its own, Ctrl-C reaches only us, and its helpers can be ended with it.
      detached: process.platform !== 'win32',
    },
  );
  const undertaker = startUndertaker(child.pid, folder);
  let complaint = '';
  child.stderr?.on('data', (chunk) => {
    if (complaint.length < MAX_COMPLAINT) complaint += String(chunk);
  });
  const ended = once(child, 'close').catch((error) => {
    complaint = messageOf(error);
  });

  /** It holds nothing worth saving, so it is not asked nicely, which a hung browser wouldn't answer. */
  function destroy(): void {
    process.off('exit', destroy);
    undertaker?.kill('SIGKILL');
    try {
      if (child.pid) process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
    } catch {
      // It has gone already.
    }
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  process.on('exit', destroy);

  const wire = sharedWire(child.stdio[3] as Writable, child.stdio[4] as Readable);
  try {
    // Loaded only now, so that the browser starts meanwhile.
    const { chromium } = await import('playwright-core');
    const [browser, lines] = await Promise.all([
      chromium.connectOverCDP(withWindowsShrunk(wire.playwright), {
        artifactsDir: folder,
        isLocal: true,
        noDefaults: true,
      }),
      wire.open(),
    ]);
    browser.on('disconnected', destroy);
    return { launched: { browser, folder, ...lines } };
  } catch (error) {
    destroy();
    await ended;
    return { complaint: complaint || messageOf(error) };
  }
}
