import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startGoogle } from '../../infra/demo/google/google.ts';
import { startAsTheImageDoes } from '../support/image.ts';
import { freePort } from '../support/ports.ts';
import { header, median, row, scratch } from './measure.ts';

/** From starting the process to its first answer. To a deploy, that includes queueing the task. */
export default async function coldStartBench() {
  const [google, folder] = [await startGoogle(), scratch()];
  writeFileSync(
    join(folder, 'proof.yml'),
    `gitlab: { url: "${google.url}" }\nprojects: [{ id: a/b, url: "${google.url}", environment: production }]`,
  );
  writeFileSync(join(folder, 'empty.mjs'), 'export const empty = (_, response) => response.end()');
  const env = {
    ...google.environment,
    GOOGLE_CLOUD_PROJECT: 'demo',
    PROOF_CONFIG: join(folder, 'proof.yml'),
    PROOF_WEBHOOK_SECRET: 'secret',
    PROOF_EXAMINER_URL: `${google.url}/nowhere`,
    NODE_COMPILE_CACHE: folder,
  };
  const body = JSON.stringify({
    object_kind: 'deployment',
    project: { path_with_namespace: 'a/b' },
    status: 'success',
    deployment_id: 1,
    environment: 'production',
  });

  execFileSync(process.execPath, ['dist/infra/gcp/compile.js'], { env });

  const times = {
    'an empty function': [],
    'the webhook, to an event that it ignores': [],
    'the webhook, to a deploy': [],
  };
  for (let round = 0; round < 15; round++) {
    for (const [label, taken] of Object.entries(times)) {
      const name = label.includes('webhook') ? 'webhook' : 'empty';
      const [port, start] = [await freePort(), performance.now()];
      const server = startAsTheImageDoes(
        name,
        port,
        name === 'empty' ? { FUNCTION_SOURCE: join(folder, 'empty.mjs') } : env,
      );
      const ask = () =>
        fetch(`http://127.0.0.1:${port}`, {
          method: 'POST',
          body: label.includes('deploy') ? body : '{}',
          headers: { 'content-type': 'application/json', 'x-gitlab-token': 'secret' },
        }).catch(() => undefined);
      let response = await ask();
      while (!response) response = await setTimeout(5).then(ask);
      if (!response.ok) throw new Error(`${name} answered ${response.status}`);
      taken.push(performance.now() - start);
      server.kill('SIGKILL');
    }
  }
  await google.close();
  header('Cold start', 'Median', 'Against an empty function');
  for (const [name, taken] of Object.entries(times))
    row(
      name,
      `${Math.round(median(taken))} ms`,
      `${(median(taken) / median(times['an empty function'])).toFixed(1)}x`,
    );
}
