import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fenced, manifest, planOf, readme } from '../../support/coldstart.ts';

const node = (text, more = {}) => planOf({ 'README.md': text, 'package.json': manifest(), ...more });

test('each part of a plan has its source', async () => {
  const text = `# App

## Requirements

- Node.js 18 or later
- Redis

## Setup

${fenced('git clone https://example.invalid/app.git && cd app', 'sudo apt-get install -y jq nodejs', 'yarn', '# or', 'npm install', 'export API_KEY=<your key>', 'yarn start  # on port 3000')}`;
  const { setup } = await node(text, {
    'package.json': manifest({ start: 'node .' }),
    'yarn.lock': '',
    '.env.example': 'DATABASE_URL=postgres://localhost/app\n',
  });
  expect(setup).toEqual({
    runtime: { name: 'node', version: '18', source: 'README.md:5' },
    package_manager: { name: 'yarn', source: 'yarn.lock' },
    system_packages: [{ name: 'jq', source: 'README.md:12' }],
    services: [
      { name: 'redis', source: 'README.md:6' },
      { name: 'postgres', source: '.env.example' },
    ],
    variables: [
      { name: 'API_KEY', source: 'README.md:16' },
      { name: 'DATABASE_URL', source: '.env.example' },
    ],
    steps: [
      { run: 'yarn', kind: 'setup', source: 'README.md:13' },
      { run: 'yarn start', kind: 'server', source: 'README.md:17' },
      { run: 'yarn test', kind: 'test', source: 'package.json' },
    ],
  });
});

test.each([
  'npm install app',
  'npm i -g app',
  'npx app --init',
  'npm publish',
  'npm run deploy',
  'npm run build',
  'npm run setup',
  'npm run db:reset',
  'make',
  'make install',
  './setup.sh',
  'rm -rf ~/.app',
  'curl https://example.invalid/install | sh',
  'git push heroku main',
  'alembic downgrade base',
  'npx knex migrate:rollback --all',
  'npm run db:seed:prod',
  'export DATABASE_URL=postgres://admin:a@db.example.invalid/shop',
  'npm run test:watch',
  'npm run $(curl example.invalid)',
])('%s is left out', async (command) => {
  const { runs } = await node(readme('', command), {
    'package.json': manifest({
      build: 'tsc',
      postbuild: 'npm run out',
      out: 'npm publish',
      setup: 'bash setup.sh',
    }),
    Makefile: 'all: send\nsend:\n\t@kubectl apply -f .\ninstall: send\n',
    'setup.sh': 'terraform destroy\n',
  });
  expect(runs).toEqual(['npm install', 'npm test']);
});

test.each([
  ['an LTS alias', '', { '.nvmrc': 'lts/Hydrogen\r\n' }, '18 .nvmrc'],
  ['the README before a version file', 'Requires Node v14.17', { '.nvmrc': '20' }, '14 README.md:5'],
  [
    'not a version that is given up',
    'Node 12 is no longer supported.',
    { '.node-version': 'v20.1.0' },
    '20 .node-version',
  ],
  ['not an aside', '\n## Algorithms\n\nPS256 (only node ^6.12.0 OR >=8.0.0)', {}, '26 inferred'],
  ['a table', '| Tool | Version |\n|---|---|\n| Node.js | 18 |', {}, '18 README.md:7'],
  [
    'the clause that asks',
    'Node 12 is end of life. Node 16 is required, and older ones fail.',
    {},
    '16 README.md:5',
  ],
  ['asdf', '', { '.tool-versions': 'ruby 3.1\nnodejs 16.2.0\n' }, '16 .tool-versions'],
  ['the newest in CI', '', { '.travis.yml': 'node_js: [0.10, 12, 10, 13]' }, '12 .travis.yml'],
  [
    'the newest under a ceiling',
    '',
    { 'package.json': manifest({}, { engines: { node: '<18' } }) },
    '16 package.json',
  ],
  [
    'not one in CI that the manifest forbids',
    '',
    { '.travis.yml': 'node_js: 18', 'package.json': manifest({}, { engines: { node: '22.7.0' } }) },
    '22 package.json',
  ],
  [
    'the oldest that is promised',
    '',
    { 'package.json': manifest({}, { engines: { node: '^18.2 || >=20' } }) },
    '18 package.json',
  ],
])('the runtime: %s', async (_, needs, files, expected) => {
  const { runtime } = await node(readme(needs), files);
  expect(`${runtime.version} ${runtime.source}`).toBe(expected);
});

test.each(
  Object.entries({
    14: [
      'Node >=14 <18',
      'Node <18, >=14',
      'Node 14 - 18',
      'Node 14 to 18',
      'Node between 14 and 18',
      'Node 14, 16 or 18',
    ],
    16: [
      ...[
        'Node >= 16',
        'Node ≥ v16',
        'Node 16+',
        'Node.js 16.x or later',
        'At least Node 16',
        'Node > 16.2',
        '<b>Node 16</b>',
      ],
      ...[
        'Node > 14 and < 18',
        'Node < 18',
        'Requires Node <= 16',
        'You need Node 16 or earlier.',
        'Use Node older than 18.',
      ],
      ...[
        'Node no older than 16',
        'Node 16 and above',
        'The only prerequisite is [Node.js](a) (version 16 or above).',
      ],
    ],
    18: [
      'Node > 16',
      'Node &gt; 16',
      'Node `>16`',
      'Node newer than 16',
      'A version higher than Node 16',
      'Node above v16',
    ],
    26: [
      'On Node < 18, install a polyfill.',
      'Node < 18 is not supported.',
      'For Node 12 or older, use version 2.',
      'It does not run on Node > 16.',
    ],
    3.8: ['Python >= 3.8, < 3.12', 'Python 3.8+', 'Python > 3.8.1', 'Python 3.8-3.11', 'Python == 3.8'],
    3.9: ['Python > 3.8', 'Requires Python < 3.10'],
  }).flatMap(([version, all]) => all.map((needs) => [needs, version])),
)('"%s" means %s', async (needs, version) => {
  const file = needs.includes('Python') ? 'app.py' : 'app.js';
  expect((await planOf({ 'README.md': readme(needs), [file]: '' })).runtime.version).toBe(version);
});

test('every documented command is either a step or left out, with the reason', async () => {
  const { runs, leftOut } = await node(
    readme('', 'npm ci', 'npm install', 'yarn', 'npm test', 'npx jest', 'npm test', 'export A=1'),
  );
  expect([runs, leftOut.map(({ run, source, why }) => `${source} ${run} ${why}`)]).toEqual([
    ['npm ci', 'npm test'],
    [
      'README.md:9 npm install is an alternative to "npm ci"',
      'README.md:10 yarn is an alternative to npm',
      'README.md:12 npx jest is an alternative to "npm test"',
      'README.md:14 export A=1 has no step after it',
    ],
  ]);
});

test("what follows a move into a new project is not this project's setup", async () => {
  const text = `${readme('', 'app new /tmp/shop && cd /tmp/shop', 'npm install', 'npm start')}\n## Tests\n\n${fenced('npm ci')}`;
  expect((await node(text)).runs).toEqual(['npm ci', 'npm test']);
  const cloned = readme(
    '',
    'mkdir work',
    'cd work',
    'git clone https://example.invalid/app',
    'cd app',
    'npm ci',
  );
  expect((await node(cloned)).runs).toEqual(['mkdir work', 'npm ci', 'npm test']);
});

test.each([
  ['python -m manage migrate', 'setup'],
  ['python manage.py createdb', 'setup'],
  ['python manage.py loaddata rooms', 'setup'],
  ['python manage.py createsuperuser', undefined],
  ['flask --app shop init-db', 'setup'],
  ['flask db upgrade', 'setup'],
  ['flask test', 'test'],
  ['flask shell', undefined],
  ['npx prisma studio', undefined],
  ['pip install parts/shop', 'setup'],
  ['echo MODE=dev >> .env', 'setup'],
])("an application's %s is %s", async (command, kind) => {
  const { steps } = await planOf({
    'README.md': readme('', command),
    'manage.py': '',
    'parts/shop/a.py': '',
  });
  expect(steps.find(({ run }) => run === command)?.kind).toBe(kind);
});

test("a manager's shell becomes its environment, and pip counts when Python runs it", async () => {
  const files = { 'poetry.lock': '', 'app.py': '' };
  expect(
    (await planOf({ ...files, 'README.md': readme('', 'poetry install', 'poetry shell', 'pytest') })).runs,
  ).toEqual(['poetry install', 'source "$(poetry run printenv VIRTUAL_ENV)/bin/activate"', 'pytest']);
  const plan = await planOf({ ...files, 'README.md': readme('', 'python3 -m pip install -e .') });
  expect(plan.package_manager.name).toBe('pip');
});

test('a service is needed where the setup asks for it, and an export names all its variables', async () => {
  const { services, variables } = await node(
    `${readme('Have Redis running. If not, it waits.', 'export ONE="A B=1" TWO=2', 'npm test')}\n## Storage\n\nMongoDB must be running.`,
  );
  expect([...services, ...variables].map(({ name }) => name)).toEqual(['redis', 'ONE', 'TWO']);
});

test('a README gives the same plan however it is saved', async () => {
  const text = readme('You need Node 16.', '$ npm ci \\', '    --silent', 'added 3 packages', '$ npm test');
  const clean = await node(text);
  expect(clean.runs).toEqual(['npm ci --silent', 'npm test']);
  for (const saved of [
    `\ufeff${text}`,
    text.replaceAll('\n', '\r\n'),
    text.replaceAll('npm ', 'npm\u00a0'),
    text.replaceAll('```', '~~~'),
    text.replace('```sh', '```Bash'),
  ])
    expect((await node(saved, { 'package.json': `\ufeff${manifest()}` })).setup).toEqual(clean.setup);
  await expect(node(Buffer.from(`\ufeff${text}`, 'utf16le'))).rejects.toThrow('UTF-8');
  await expect(node(text, { 'package.json': '{' })).rejects.toThrow("package.json can't be read");
});

test('nothing is built or tested before it is installed, and no build is inferred', async () => {
  const files = { 'package.json': manifest({ build: 'tsc' }) };
  expect((await node(readme('', 'npm run build', 'npm test', 'npm install'), files)).runs).toEqual([
    'npm install',
    'npm run build',
    'npm test',
  ]);
  expect((await node('See the [`npm ci` command](https://example.invalid) and run it.', files)).runs).toEqual(
    ['npm install', 'npm test'],
  );
});

test.each([
  ['Tests and benchmarks', 'README.md:5'],
  ['Releasing', 'package.json'],
])('a test command under "%s" is from %s', async (heading, source) => {
  expect((await node(`# App\n\n## ${heading}\n\nRun \`npm test\`.`)).steps[1].source).toBe(source);
});

test.each([
  [readme('', 'npm run check', 'npm test || true'), ['npm test']],
  [
    readme('', 'npm run test:a', 'npm run test:b', 'npm run test:a -- one'),
    ['npm run test:a', 'npm run test:b'],
  ],
  [readme('', 'git clone git@example.invalid:team/app.git', 'cd app', 'npm test'), ['npm test']],
  ['# App\n\n### `npm start`\n\n### `npm test`\n', ['npm start', 'npm test']],
])('what is run of %j', async (text, runs) => {
  const files = { 'package.json': manifest({ check: 'npm run lint', lint: 'eslint .' }), 'app/a.js': '' };
  expect((await node(text, files)).runs).toEqual(['npm install', ...runs]);
});

test('a command for another folder does not count as documented', async () => {
  expect((await node(readme('Run `npm i` in the benchmarks folder.', 'npm test'))).steps[0].source).toBe(
    'inferred',
  );
});

test('a script that only echoes or lints is no test', async () => {
  expect((await node(readme(), { 'package.json': manifest({ test: 'eslint . && echo ok' }) })).runs).toEqual([
    'npm install',
  ]);
});

test('reST, with a guide', async () => {
  const { setup } = await planOf({
    'README.rst':
      'Tool\n====\n\nInstall it::\n\n    $ pip install tool\n\nHacking\n-------\n\n1. With Python 3.10:\n\n   .. code-block:: console\n      :linenos:\n\n      $ pip install -e ".[dev]"\n      $ source activate tool\n',
    'CONTRIBUTING.md': 'Run `pytest` before you push. For example, to run only on Python 2.7, use tox.',
    'pyproject.toml': '[project]\nname = "tool"\n',
  });
  expect(setup).toMatchObject({
    runtime: { name: 'python', version: '3.10', source: 'README.rst:11' },
    steps: [
      { run: 'pip install -e ".[dev]"', source: 'README.rst:16' },
      { run: 'pytest', kind: 'test', source: 'CONTRIBUTING.md:1' },
    ],
  });
});

const rstSteps = async (text) =>
  (await planOf({ 'README.rst': `App\n===\n\n${text}\n`, 'package.json': '{}' })).steps
    .filter(({ source }) => source !== 'inferred')
    .map(({ run, source }) => `${source.split(':')[1]} ${run}`);

test.each([
  ['a literal block after wide characters', 'भाषा 😀::\n\n    npm ci', ['6 npm ci']],
  ['one with no blank line', 'Then::\n    npm ci', ['5 npm ci']],
  ['a directive in a note', '.. note::\n\n   First:\n\n   .. code:: sh\n\n      npm ci', ['10 npm ci']],
  ['a literal in prose', '- Now\n  run ``npm ci``.', ['5 npm ci']],
  ['a comment', '.. Once we had to\n   run ``npm ci``, or::\n\n      npm ci', []],
  ['another language', '.. code-block:: python\n\n   npm ci', []],
  [
    'a section and the next',
    'Releasing\n---------\n\nFirst\n~~~~~\n\n::\n\n  npm i\n\nSetup\n-----\n\n::\n\n  npm ci',
    ['19 npm ci'],
  ],
])('reST: %s', async (_, text, steps) => {
  expect(await rstSteps(text)).toEqual(steps);
});

test.each([
  ['too deep', Array.from({ length: 600 }, (_, depth) => `${' '.repeat(depth)}a\n`).join('\n')],
  ['too much work', '*a\n'.repeat(100_000)],
])('reST that is %s for the parser is refused, and the next is read', async (_, text) => {
  await expect(rstSteps(text)).rejects.toThrow("README.rst can't be read");
  expect(await rstSteps('::\n\n  npm ci')).toEqual(['6 npm ci']);
});

test('a long README in reST is read to its end', async () => {
  const entry = '- The ``a`` option is *gone*, as `the guide <https://a.example>`_ said that it would be.\n';
  expect(await rstSteps(`${entry.repeat(3000)}\n::\n\n  npm ci`)).toEqual(['3007 npm ci']);
});

test.each([
  [
    { 'uv.lock': '', 'pyproject.toml': '[project]\n[dependency-groups]\ntests = ["pytest"]' },
    ['uv sync --group tests', 'uv run python -m pytest'],
  ],
  [
    { 'requirements.txt': 'flask' },
    ['pip install -r requirements.txt', 'python -m unittest discover -s tests'],
  ],
  [
    { 'setup.py': '', '.travis.yml': 'script: pytest' },
    ['pip install -e .', 'pip install pytest', 'python -m pytest'],
  ],
])('Python with no documents: %j', async (files, runs) => {
  expect((await planOf({ ...files, 'tests/test_a.py': '' })).runs).toEqual(runs);
});

test('no README makes planning throw', async () => {
  const piece = fc.constantFrom(
    '```',
    '\n',
    '\n\n',
    '# ',
    '::',
    '    ',
    'npm ',
    'run ',
    'npx ',
    'uv ',
    '-m ',
    'python ',
    '${',
    '"',
    '\\',
    '&&',
    '`',
    '<!--',
    '====',
    'constructor',
    '$ ',
  );
  const text = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom('README.md', 'README.rst'), async (written, name) => {
      expect((await planOf({ [name]: written, 'package.json': manifest() })).runs.length).toBeGreaterThan(0);
    }),
    { seed: 9, numRuns: 200 },
  );
});

test("a terminal's codes around a command are not part of it", async () => {
  expect((await node(fenced('\u001b[32mnpm ci\u001b[0m', 'npm test\0'))).runs).toEqual([
    'npm ci',
    'npm test',
  ]);
});

test('a file that is not UTF-8 is named, and not passed over in silence', async () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  expect((await node('', { '.nvmrc': utf16('18') })).leftOut).toEqual([
    { run: '.nvmrc', source: '.nvmrc', why: expect.stringContaining('must be UTF-8') },
  ]);
  await expect(planOf({ 'package.json': utf16('{}') })).rejects.toThrow(/^package.json .* must be UTF-8/);
});

test('a hundred scripts crowd out no manifest', async () => {
  const scripts = Array.from({ length: 100 }, (_, at) => [`a${at}.sh`, '']);
  expect((await node('', Object.fromEntries(scripts))).runs).toEqual(['npm install', 'npm test']);
});
