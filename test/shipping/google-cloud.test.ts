import { cpSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { startGoogle } from '../../infra/demo/google/google.ts';
import { dockerfile, functionTable, startAsTheImageDoes } from '../support/image.ts';
import { freePort } from '../support/ports.ts';
import { folderWith } from '../support/scratch.ts';
import { succeeds } from './shell.ts';

test('infra/gcp is tidy and valid, and its access rules hold', async () => {
  const tools = process.env.PROOF_TOOLS;
  const [provider] = globSync(`${tools}/plugins/**/terraform-provider-google_*`);
  expect(
    provider,
    'Set PROOF_TOOLS to a conda environment with opentofu and terraform-provider-google',
  ).toBeDefined();
  const settings = `provider_installation {\n dev_overrides { "hashicorp/google" = "${dirname(provider)}" }\n}`;
  const env = { TF_CLI_CONFIG_FILE: join(folderWith({ tofurc: settings }), 'tofurc') };
  const tofu = (words) => succeeds(`${tools}/bin/tofu ${words} -no-color`, 'infra/gcp', env);
  await tofu('fmt -check -recursive');
  await tofu('validate');
  expect(await tofu('test')).toMatch(/\d\d passed, 0 failed/);
});

test("the build's scripts parse, and set only variables that infra/gcp has", async () => {
  const { steps, substitutions } = parse(readFileSync('cloudbuild.yaml', 'utf8'));
  const scripts = steps.map(({ script }) => script).join('\n');
  await succeeds('sh -n scripts', folderWith({ scripts }));
  const declared = readFileSync('infra/gcp/variables.tf', 'utf8');
  expect(
    [...scripts.matchAll(/-var "(\w+)=/g)].filter(([, name]) => !declared.includes(`variable "${name}"`)),
  ).toEqual([]);
  expect([...scripts.matchAll(/\$(_\w+)/g)].filter(([, name]) => !(name in substitutions))).toEqual([]);
});

test('the Dockerfile passes its linter, and does not end as root', async () => {
  expect(JSON.parse(await succeeds('dockerfile-utils lint --json infra/gcp/Dockerfile', '.'))).toEqual([]);
  expect(dockerfile).toMatch(/^USER node\n(?![\s\S]*^(USER|FROM))/m);
});

// There is no container engine here, so its lines are carried out on folders.
test('what the Dockerfile copies and runs is enough to start every function', async () => {
  const [build, image] = [folderWith(), folderWith()];
  const env = { XDG_CACHE_HOME: folderWith(), NODE_COMPILE_CACHE: folderWith() };
  for (const [stage, folder] of dockerfile
    .split(/^FROM .*/m)
    .slice(1)
    .map((lines, index) => [lines, [build, image][index]])) {
    for (const [, verb, rest] of stage.matchAll(/^(COPY|RUN) (?!apt-get)(.*)/gm)) {
      const [to, ...from] = rest.replace('--from=build ', '').replaceAll('/app', build).split(' ').reverse();
      if (verb === 'RUN')
        await succeeds(rest.startsWith('[') ? JSON.parse(rest).join(' ') : rest, folder, env);
      else
        for (const path of from)
          cpSync(path, join(folder, to === './' ? path.split('/').pop() : to), {
            recursive: true,
            verbatimSymlinks: true,
          });
    }
  }

  const google = await startGoogle();
  onTestFinished(google.close);
  const config = { gitlab: { url: google.url }, projects: [{ id: 'a/b', url: google.url }] };
  const settings = {
    ...env,
    ...google.environment,
    ...Object.fromEntries(
      Object.keys(functionTable).map((name) => [`PROOF_${name.toUpperCase()}_URL`, google.url]),
    ),
    GOOGLE_CLOUD_PROJECT: 'demo',
    FIRESTORE_EMULATOR_HOST: '127.0.0.1:9',
    PROOF_CONFIG: join(folderWith({ 'proof.yml': config }), 'proof.yml'),
    PROOF_GITLAB_TOKEN: 'token',
    PROOF_WEBHOOK_SECRET: 'secret',
  };
  const statuses = {};
  for (const name of Object.keys(functionTable)) {
    const port = await freePort();
    const server = startAsTheImageDoes(name, port, settings, image);
    onTestFinished(() => void server.kill());
    const ask = () =>
      fetch(`http://127.0.0.1:${port}/${name === 'runner' ? 'walk' : ''}`, {
        method: name === 'board' ? 'GET' : 'POST',
      });
    statuses[name] = (await vi.waitFor(ask, { timeout: 30_000 })).status;
  }
  expect(statuses).toEqual({
    ...Object.fromEntries(Object.keys(functionTable).map((name) => [name, 401])),
    validate: 422,
  });
});
