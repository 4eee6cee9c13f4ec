import { spawn } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { validate } from 'dockerfile-utils';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { dockerfile } from '../../functions/coldstart/files/dockerfile.ts';
import { quoted } from '../../functions/coldstart/files/script.ts';
import { condaPackage } from '../../infra/cli/coldstart/conda.ts';
import { manifest, planOf, readme, startColdStart } from '../support/coldstart.ts';
import { proof } from '../support/command.ts';
import { repositoryIn } from '../support/git.ts';
import { folderWith } from '../support/scratch.ts';
import { shell, succeeds } from './shell.ts';

/** All that a bare image has besides its runtime. */
const basics =
  'bash sh env cat cut dirname grep head mktemp readlink sed seq sleep sort timeout tr awk curl git rsync mkdir rm true';

/**
 * Runs the generated job with gitlab-ci-local. With no container engine, conda-forge's builds stand in for
 * the images and for apt, and the docker command for one that only lints the Dockerfile.
 */
async function runJob(files, name) {
  const job = parse(files['.coldstart/ci.yml'])[name];
  const [runtime, version] = job.image.split(':');
  const packages = (/--no-install-recommends (.*)/.exec(job.script[0])?.[1].split(' ') ?? []).filter(
    (one) => one !== 'socat',
  );
  const specs = runtime === 'docker' ? [] : [`${runtime.replace('node', 'nodejs')}=${version}`, ...packages];
  const prefixes = [];
  for (const spec of specs) prefixes.push(await condaPackage(spec));
  const docker = `exit ${name.endsWith('package') ? validate(files.Dockerfile).length : 1}`;
  const shims = {
    'apt-get': '',
    socat: '',
    docker,
    ...Object.fromEntries(basics.split(' ').map((tool) => [tool, `exec /usr/bin/${tool} "$@"`])),
  };
  const bin = folderWith(
    Object.fromEntries(Object.entries(shims).map(([tool, body]) => [tool, `#!/bin/sh\n${body}\n`])),
  );
  for (const tool of readdirSync(bin)) chmodSync(join(bin, tool), 0o755);

  const wantsRedis = job.services?.some(({ alias }) => alias === 'redis');
  const redis =
    wantsRedis &&
    spawn(`${await condaPackage('redis-server')}/bin/redis-server`, ['--bind', '127.0.0.1', '--save', ''], {
      stdio: 'ignore',
    });
  const { folder, git } = repositoryIn(folderWith(), {
    ...files,
    // gitlab-ci-local would start services with Docker, even for a shell.
    '.coldstart/ci.yml': JSON.stringify({ [name]: { ...job, services: undefined } }),
  });
  git('switch', '-q', '-c', 'coldstart/run');
  git('remote', 'add', 'origin', 'git@gitlab.invalid:library/rooms.git');
  writeFileSync(join(folder, 'whole.yml'), files['.coldstart/ci.yml']);
  if (job.services) await succeeds('gitlab-ci-local --file whole.yml --list', folder);
  const path = [...prefixes.map((prefix) => `${prefix}/bin`), bin].join(':');
  const { status } = await shell(
    `gitlab-ci-local --force-shell-executor --no-color --variable PATH=${path} --variable LEAK=secret ${name}`,
    folder,
  );
  if (redis) redis.kill();
  return {
    passed: status === 0,
    log: readFileSync(
      join(folder, '.gitlab-ci-local/output', readdirSync(join(folder, '.gitlab-ci-local/output'))[0]),
      'utf8',
    ),
  };
}

const node = (version, code, more = {}) => ({
  'README.md': readme(`You need Node ${version}.`),
  'package.json': manifest({ build: 'mkdir -p dist && echo > dist/app.js' }),
  'test.js': `${code};\nif (process.env.LEAK) process.exit(9);\nconsole.log('1 passing');\n`,
  ...more,
});
const [clone, build, jq] = [
  'structuredClone({})',
  "require('./dist/app.js')",
  "require('child_process').execSync('jq -n 1')",
];
const redis = "require('net').connect(6379, '127.0.0.1', function () { this.end(); })";
const endless = [clone, build, jq, redis, "setTimeout(() => require('left-out'), 200)"].join('; ');
const python = {
  'README.md': readme('Requires Python 3.12.', 'python -m unittest'),
  'requirements.txt': '',
  'test_app.py':
    'import imp, unittest\nclass Test(unittest.TestCase):\n    def test_it(self): self.assertTrue(imp)\n',
};

test.each([
  ['nothing', node(18, clone), 'Runs as documented', []],
  ['an old Node', node(14, clone), 'Runs with fixes', ['Use Node 18']],
  ['no build step', node(18, build), 'Runs with fixes', ['Add the step: npm run build']],
  ['no system package', node(18, jq), 'Runs with fixes', ['Install the system package jq']],
  ['a removed Python module', python, 'Runs with fixes', ['Use Python 3.11']],
  ['no service', node(18, redis), 'Runs with fixes', ['Start Redis']],
  [
    'two in a row',
    node(14, `${clone}; ${build}`),
    'Runs with fixes',
    ['Use Node 18', 'Add the step: npm run build'],
  ],
  ['a secret', node(18, "throw new Error('SERVICE_TOKEN is required')"), 'a value for SERVICE_TOKEN', []],
  ['a bug', node(18, "require('assert').equal(1, 2)"), "in the project's code", []],
  [
    'no tests',
    node(18, '', { 'package.json': manifest({ test: 'node --test' }), 'test.js': null }),
    'runs no tests',
    [],
  ],
  [
    'too many',
    node(14, endless),
    'after 5 attempts',
    ['Use Node 18', 'Add the step: npm run build', 'Install the system package jq', 'Start Redis'],
  ],
])('the loop, with %s broken', async (_, files, ending, fixes) => {
  const service = await startColdStart(files);
  const { ours, gitlab, asked } = service;
  await service.say('verify');
  for (let sha; sha !== ours().sha;) {
    sha = ours().sha;
    const name = service.files().Dockerfile ? 'coldstart:package' : 'coldstart:verify';
    const { log, passed } = await runJob(service.files(), name);
    await service.finish(log, { name, passed });
  }
  expect(service.notes(asked), service.notes()).toContain(ending);
  const isVerified = ending.startsWith('Runs');
  expect(
    gitlab.state.repository
      .between(asked.sha, ours().sha)
      .map(({ message }) => message.slice('Cold Start: '.length)),
  ).toEqual(['Try the setup', ...fixes, ...(isVerified ? ['Document the verified setup'] : [])]);
  expect(ours().title.startsWith('Draft:')).toBe(!isVerified);
});

const hasRoom = (await shell('bwrap --unshare-all --ro-bind / / true', '.')).status === 0;

test.runIf(hasRoom)(
  'proof coldstart run keeps a project from the host, probes its server, and writes only when told',
  async () => {
    const outside = folderWith({ 'secret.txt': 'secret' });
    const folder = folderWith({
      'README.md': readme('You need Node 14.', 'npm install', 'npm start'),
      'package.json': JSON.stringify({ scripts: { start: 'node server.js' } }),
      'server.js': `${clone}; ${redis};
      const fs = require('fs');
      fs.writeFileSync('litter', '');
      const leaks = process.env.LEAK || fs.existsSync('${outside}');
      require('http').createServer((_, reply) => reply.writeHead(leaks ? 500 : 200).end()).listen(0);`,
    });
    const before = readdirSync(folder);
    const { status, json } = await proof(folder, 'coldstart run --json', { LEAK: 'secret' });
    expect(json, json.log).toMatchObject({
      verdict: 'with_fixes',
      reason: expect.stringContaining('answered 200'),
      plan: { services: ['redis'] },
    });
    expect([status, readdirSync(folder)]).toEqual([0, before]);
    await proof(folder, 'coldstart run --write');
    expect(readFileSync(join(folder, 'Dockerfile'), 'utf8')).toContain('FROM node:18');
    expect(existsSync(join(folder, 'litter'))).toBe(false);
  },
);

/** In place of the official image: conda-forge's Node, and a few of the host's programs with their libraries. */
async function baseImage(buildah, version) {
  const [root, prefix] = [folderWith(), await condaPackage(`nodejs=${version}`)];
  const programs = ['bash', 'sh', 'env', 'git', 'mkdir', 'rm', 'cp'].map((name) => `/usr/bin/${name}`);
  const linked = await succeeds(`ldd ${programs.join(' ')} ${prefix}/bin/node`, '.');
  const libraries = new Set(linked.match(/(?<=\s)\/(usr\/)?lib\S+/g));
  await succeeds(
    `cp -L --parents ${[...programs, ...libraries, '/etc/passwd'].join(' ')} ${root} && ln -s usr/bin bin && mkdir -p tmp root`,
    root,
  );
  const base = (await buildah('from scratch')).trim();
  await buildah(`add ${base} ${root} /`);
  await buildah(`add ${base} ${prefix} ${prefix}`);
  await buildah(`config --env PATH=${prefix}/bin:/usr/bin --env NO_UPDATE_NOTIFIER=1 ${base}`);
  await buildah(`commit --rm ${base} docker.io/library/node:${version}`);
}

const canBuild = process.getuid() === 0 && (await shell('buildah --version', '.')).status === 0;

test.runIf(canBuild)(
  'the Dockerfile builds without what git ignores, and its command passes the tests',
  async () => {
    const storage = folderWith();
    const buildah = (words) =>
      succeeds(
        `buildah --root ${storage}/images --runroot ${storage}/run --storage-driver vfs ${words}`,
        '.',
        {
          BUILDAH_ISOLATION: 'chroot',
        },
      );
    const files = {
      'README.md': readme('You need Node 14.', 'npm install --no-audit', 'npm run build', 'npm test'),
      // The npm of Node 14 would skip this hook for root.
      'package.json': manifest({ postinstall: 'mkdir dist', build: 'cp app.js dist' }, { version: '1.0.0' }),
      'app.js': '',
      'test.js': `${build}; console.log('secret:', require('fs').existsSync('.env'))`,
      '.gitignore': '.env\n',
      '.env': 'TOKEN=secret',
    };
    const project = folderWith({ ...files, Dockerfile: dockerfile((await planOf(files)).setup) });
    await baseImage(buildah, 14);
    await buildah(`build --pull-never --tag app ${project}`);
    const container = (await buildah('from --pull-never localhost/app')).trim();
    const { Cmd } = JSON.parse(await buildah(`inspect ${container}`)).OCIv1.config;
    expect(await buildah(`run ${container} -- ${Cmd.map(quoted).join(' ')}`)).toContain('secret: false');
  },
);
