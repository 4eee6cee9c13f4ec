import { MARKUP, MEMBERS_ONLY } from './site.ts';

const exported = (name, body) => `export function ${name}(hours) {\n  return ${body};\n}\n`;

/** The code that Cold Start and Compass read. It has more first tasks in it than one run files. */
export const projectFiles = {
  'README.md': '# Rooms\n\n## Setup\n\nYou need Node 14.\n\n```sh\nnpm install\nnpm test\n```\n',
  'package.json': JSON.stringify({ name: 'rooms', main: 'src/main.js', scripts: { test: 'node test.js' } }),
  'test.js': "import './src/main.js';\n",
  'src/main.js': `import { priceOf } from './prices.js';\n${exported('main', 'priceOf(hours)')}`,
  'src/prices.js': exported('priceOf', 'hours * 2'),
  ...Object.fromEntries(
    ['days', 'weeks', 'terms', 'years'].map((name) => [
      `src/${name}.js`,
      `// TODO: round the ${name} as the desk does ${MARKUP}\n${exported(`${name}In`, 'hours > 0 ? hours / 24 : 0')}`,
    ]),
  ),
};

const TOOLS = ['jq', 'zip', 'rsync', 'cmake', 'pandoc', 'sqlite3', 'shellcheck', 'xsltproc'];

/** What may be wrong with the README's setup: each gives the error that a job so defined would end in. */
export const setups = {
  sound: () => undefined,
  'old Node': (job) => job.includes('node:14') && 'ReferenceError: structuredClone is not defined',
  'a secret': () => 'Error: SERVICE_TOKEN is required',
  'many tools': (job) =>
    TOOLS.filter((tool) => !job.includes(` ${tool}`)).map((tool) => `sh: 1: ${tool}: not found`)[0],
};

/** Only members may read a job's log, and anybody's words may be in one. */
const job = (name, passed, ...lines) => ({
  name,
  status: passed ? 'success' : 'failed',
  log: lines.join('\n').replace(/^\w*Error: .*/m, `$& (${MEMBERS_ONLY} ${MARKUP})`),
});

export const testJob = (passed) =>
  job(
    'test',
    passed,
    '$ npm test',
    passed ? '1 passing' : 'TypeError: hours is not a number\n    at priceOf (src/prices.js:2:3)',
  );

/** Stands in for CI on a commit of Cold Start's. */
export function setupJobs(setup, { '.coldstart/ci.yml': jobs }) {
  const error = setups[setup](jobs);
  const [install, tests] = ['COLDSTART STEP 1', 'COLDSTART STEP 2'];
  const end = error ? [error, `${tests} FAIL exit 1`] : [`${tests} OK tests ran`, 'COLDSTART DONE'];
  return [
    job('coldstart:verify', !error, `${install} START`, `${install} OK`, `${tests} START`, ...end),
    ...(jobs.includes('coldstart:package') ? [job('coldstart:package', true)] : []),
  ];
}
