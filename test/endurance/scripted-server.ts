import { randomUUID } from 'node:crypto';
import { keepHeapSmall } from '../../functions/runner/heap.ts';
import { readCommit } from '../../functions/runner/version.ts';
import { serve } from '../../infra/local/serve.ts';
import { loadConfig } from '../../shared/config/read-config.ts';
import { jsonLog } from '../../shared/function/log.ts';
import { sentenceOf } from '../../shared/plan/write-sentence.ts';
import { unwalked } from '../../shared/runner/runner.ts';

// `proof serve` with no browser: every check holds at once, and moves the clock on by the ms given.

const realNow = Date.now;
let walks = 0;
Date.now = () => realNow() + walks * Number(process.argv[2]);

const runner = {
  readCommit: ({ site }) => readCommit(site, {}),
  compare: async () => ({ changed: 0.01 }),
  async walk({ check }) {
    walks += 1;
    const steps = check.steps.map((step) => ({ sentence: sentenceOf(step), ok: true, frame: 0 }));
    return { ...unwalked('held'), steps, frames: [btoa(randomUUID().repeat(1000))] };
  },
};

keepHeapSmall();
const log = jsonLog((line) => process.stderr.write(line), String);
const config = loadConfig('proof.yml');
const { webhookUrl } = await serve({ config, environment: process.env, home: '.proof', log, runner });
log('INFO', 'Listening', { webhook: webhookUrl });
