import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { browserProgram } from '../../../functions/runner/browser/chromium.ts';
import { launchBrowser } from '../../../functions/runner/browser/launch.ts';
import { folderWith } from '../../support/scratch.ts';

/** Launches as that user, through a script that notes each start, runs `prelude`, and becomes the real browser. */
async function starts(uid, prelude = '') {
  const { executablePath } = await browserProgram(process.env);
  const folder = folderWith();
  const [script, log] = [join(folder, 'browser'), join(folder, 'starts')];
  const lines = [
    '#!/bin/sh',
    'case "$*" in *--no-sandbox*) way=bare;; *) way=sandboxed;; esac',
    `echo $way >> "${log}"; count=$(wc -l < "${log}")`,
    prelude,
    `exec "${executablePath}" "$@" --no-sandbox`,
  ];
  writeFileSync(script, lines.join('\n'), { mode: 0o755 });
  const user = vi.spyOn(process, 'getuid').mockReturnValue(uid);
  onTestFinished(() => user.mockRestore());
  const failure = await launchBrowser({ ...process.env, PROOF_BROWSER: script }).then(
    ({ browser }) => browser.close(),
    ({ message }) => message,
  );
  return { ways: readFileSync(log, 'utf8').trim().split('\n'), failure };
}

describe.runIf(process.platform === 'linux')('the browser', () => {
  test('has its sandbox, except for root', async () => {
    expect(await starts(1000)).toEqual({ ways: ['sandboxed'] });
    expect(await starts(0)).toEqual({ ways: ['bare'] });
  });

  test('does without where the machine allows none', async () => {
    const refusal = '[ $way = bare ] || { echo "a warning\nFATAL: No usable sandbox!" >&2; exit 1; }';
    expect(await starts(1000, refusal)).toEqual({ ways: ['sandboxed', 'bare'] });
  });

  test('is started again after a crash, which does not cost it the sandbox', async () => {
    expect(await starts(1000, '[ $count -gt 1 ] || kill -KILL $$')).toEqual({
      ways: ['sandboxed', 'sandboxed'],
    });
  });

  test('that fails twice is given up, in its own words', async () => {
    expect(await starts(1000, 'echo "a warning\nFATAL: out of memory" >&2; exit 1')).toEqual({
      ways: ['sandboxed', 'sandboxed'],
      failure: 'The browser did not start: FATAL: out of memory',
    });
  });
});
