import type { SetupStep } from '../../../shared/coldstart/plan.ts';
import type { Project } from './project.ts';
import { commandsOn, wordsOf } from './shell.ts';

export type Purpose = 'install' | 'prepare' | Exclude<SetupStep['kind'], 'setup'>;
export type Reading = { purpose: Purpose } | { leftOut: string };

/** Most such lines are no commands at all, but output or code in a block with no language. */
export const UNKNOWN = 'is no command that we know';

export const CONSUMERS = 'is for users of the package';
const HARMFUL = 'publishes, deploys or destroys';
const BESIDE = 'is not part of setting up';

const harmfulName =
  /(^|[^a-z])((un|pre|post)?publish|(un|pre|post)?deploy|release|upload|destroy|drop|reset|wipe|purge|nuke|teardown|flush|push|ship|downgrade|rollback|undo|revert)([^a-z]|$)/i;
const harmfulCommand =
  /\b(npm|yarn|pnpm|lerna|changeset|poetry|uv|flit|hatch|vsce) (un)?publish\b|\b(git|docker) push\b|\btwine\b|setup\.py .{0,500}\b(upload|register)\b|--force-reset|\bdown (-v|--volumes)|\bgit (reset|clean)\b|(^|[\s;&|(@])-?(surge|rsync|az|fly|pulumi|cdk|semantic-release|release-it|gh-pages|vercel|netlify|heroku|serverless|terraform|kubectl|helm|gcloud|aws|flyctl|firebase|wrangler|ssh|scp|dropdb|flushall)(\s|$)|\bdrop (database|table)\b|\bmigrate:? ?(reset|fresh)\b|\brm +-\w+ +["']?(\/|~|\$HOME|\.\.)/i;
const besideName =
  /(^|[:_-])(lint|format|fmt|prettier|watch|bench(marks?)?|docs?|storybook|clean|e2e|cypress|browsers?|sauce|cov(er(age|alls)?)?|debug|eject|analy[sz]e|commit|version|changelog|ios|android|docker|update|help|fix|shell|console|studio|revision)($|[:_-])/i;
const realData = /(^|[:_-])(prod(uction)?|staging|live|remote)($|[:_-])/i;
/** An address with a host of its own, which a migration or a test would then write to. */
const remoteSetting =
  /\b\w+=["']?(?!https?:|sqlite|file:)[\w+]+:\/\/(?![^\s/]*\b(localhost|127\.0\.0\.1)\b|\/)/;
const testRunner =
  /^(jest|mocha|vitest|ava|tap|tape|jasmine|pytest|py\.test|unittest|nose2|nosetests|tox|nox)$/;
const serverProgram = /^(uvicorn|gunicorn|hypercorn|daphne|nodemon|vite|http\.server)$/;
const notATest =
  /^(echo|true|exit|:|eslint|standard|xo|tsc|jshint|prettier|biome|oxlint|stylelint|svelte-check|vue-tsc|ruff|flake8|mypy|black)$/;
const placeholder = /<[\w -]+>|\byour[-_ ]|[-_]here\b|\/path\/to|\.{3}|…|\bx{3,}\b|\{\{|\s\[[\w -]+\]/i;

/** What a documented command is for. Only what we know the purpose of is run. */
export function readCommand(command: string, project: Project): Reading {
  if (harmfulCommand.test(command)) return { leftOut: HARMFUL };
  if (remoteSetting.test(command)) return { leftOut: 'points at a service on another machine' };
  const reading = readWords(wordsOf(command), project);
  if ('leftOut' in reading) return reading;
  if (placeholder.test(command)) return { leftOut: 'has a blank to fill in' };
  if (/\|\s*(sudo +)?(ba|z)?sh\b|--watch\b|--help\b|--version\b| -[vV]$/.test(command))
    return { leftOut: BESIDE };
  return reading;
}

function readWords([program = '', ...rest]: string[], project: Project): Reading {
  const operands = rest.filter((word) => !word.startsWith('-'));
  const [first = ''] = operands;
  const name = program.replace(/^(\.\/)?(node_modules\/\.bin|\.?v?env\/bin)\//, '');
  if (/^(npm|yarn|pnpm)$/.test(name)) return readNodeManager(name, rest, project);
  if (/^pip3?$/.test(name)) return first === 'install' ? readPipInstall(rest, project) : { leftOut: BESIDE };
  if (/^(uv|poetry|pipenv)$/.test(name)) {
    if (first === 'run') {
      const takesValue = /^(--(with|python|group|extra|env-file|package)|-p)$/;
      const at = rest.findIndex(
        (word, index) =>
          index > rest.indexOf('run') && !word.startsWith('-') && !takesValue.test(rest[index - 1] ?? ''),
      );
      return at < 0 ? { leftOut: BESIDE } : readWords(rest.slice(at), project);
    }
    if (first === 'pip') return readWords(rest, project);
    if (first === 'venv') return { purpose: 'prepare' };
    if (!/^(install|sync|add)$/.test(first)) return { leftOut: BESIDE };
    const namesPackage = first === 'add' || (name === 'pipenv' && operands.length > 1);
    return namesPackage ? { leftOut: CONSUMERS } : { purpose: 'install' };
  }
  if (/^python[\d.]*$/.test(name) && rest[0] === '-m') return readModule(rest.slice(1), project);
  if (name === 'npx')
    return first === project.node?.name
      ? { leftOut: CONSUMERS }
      : readWords(rest.slice(rest.indexOf(first)), project);
  if (name === 'node' && rest.includes('--test')) return { purpose: 'test' };
  if (/^(node|python[\d.]*|bash|sh)$/.test(name)) return readFile(first, operands.slice(1), project);
  if (name.startsWith('./') || /^(scripts?|bin)\//.test(name)) return readFile(name, operands, project);
  if (name === 'make') return readMake(operands, project);
  if (testRunner.test(name))
    return operands.some((word) => besideName.test(word)) ? { leftOut: BESIDE } : { purpose: 'test' };
  if (serverProgram.test(name) || (/^(flask|streamlit|fastapi)$/.test(name) && operands.includes('run')))
    return { purpose: 'server' };
  if (operands.some((word) => harmfulName.test(word)) && name !== 'export') return { leftOut: HARMFUL };
  if (name === 'flask') return readTask(flaskTask(rest), '', project);
  if (/^(prisma|knex|alembic)$/.test(name))
    return operands.some((word) => besideName.test(word)) ? { leftOut: BESIDE } : { purpose: 'prepare' };
  if (name === 'echo' && operands.at(-1) === '.env') return { purpose: 'prepare' };
  if (name === 'cd')
    return project.names.includes(first.split('/')[0] ?? '') || first === '..'
      ? { purpose: 'prepare' }
      : { leftOut: BESIDE };
  if (/^(cp|mv)$/.test(name)) return exists(first, project) ? { purpose: 'prepare' } : { leftOut: BESIDE };
  if (name === 'source' || name === '.')
    return first.endsWith('/bin/activate') || first === '.env'
      ? { purpose: 'prepare' }
      : { leftOut: UNKNOWN };
  const prepares = /^(export|mkdir|touch|chmod|virtualenv|tsc|createdb|createuser)$/.test(name);
  return prepares ? { purpose: 'prepare' } : { leftOut: UNKNOWN };
}

/** Such as "db:upgrade". */
const flaskTask = (rest: string[]) =>
  rest
    .filter((word, at) => !word.startsWith('-') && !/^(--app|-A|--env-file|-e)$/.test(rest[at - 1] ?? ''))
    .join(':');

const exists = (path: string, { names }: Project) =>
  names.includes(path.replace(/^\.\//, '').split('/')[0] ?? '');

function readNodeManager(manager: string, rest: string[], project: Project): Reading {
  const [verb = manager === 'yarn' ? 'install' : '', operand] = rest.filter((word) => !word.startsWith('-'));
  if (/^(install|i|ci|add|global|create|init|link|dlx|exec)$/.test(verb)) {
    const isOwn =
      /^(install|i|ci)$/.test(verb) && !operand && !rest.some((word) => /^(-g|--global)$/.test(word));
    return isOwn ? { purpose: 'install' } : { leftOut: CONSUMERS };
  }
  const script = /^run(-script)?$/.test(verb) ? (operand ?? '') : verb === 't' ? 'test' : verb;
  if (manager === 'npm' && script === verb && !/^(test|start)$/.test(verb)) return { leftOut: BESIDE };
  const reached = scriptsReached(script, project);
  const bodies = [...reached.values()];
  if ([...reached.keys()].some((name) => harmfulName.test(name))) return { leftOut: HARMFUL };
  // A documented script that doesn't exist is tried: that is what a newcomer would run into.
  const reading = readTask(script, bodies.join('\n'), project);
  return 'purpose' in reading && reading.purpose === 'test' && runsNoTests(bodies)
    ? { leftOut: 'runs no tests' }
    : reading;
}

/** A script, its hooks, and the scripts that those call. */
function scriptsReached(script: string, { node }: Project): Map<string, string> {
  const scripts = new Map(Object.entries(node?.scripts ?? {}));
  const reached = new Set([script]);
  for (const name of reached) {
    const body = scripts.get(name) ?? '';
    const called = /\b(npm|yarn|pnpm|run-[sp]|npm-run-all)\b/.test(body) ? body.split(/[\s"'&;]+/) : [];
    for (const next of [`pre${name}`, `post${name}`, ...called]) if (scripts.has(next)) reached.add(next);
  }
  return new Map([...scripts].filter(([name]) => reached.has(name)));
}

function runsNoTests(bodies: string[]): boolean {
  // The scripts that one calls are among the bodies too.
  const callsScript = /^((npm|yarn|pnpm) (run|test)|yarn lint|pnpm lint|run-[sp]|npm-run-all)\b/;
  const commands = bodies
    .flatMap(commandsOn)
    .filter((command) => !callsScript.test(command) || /workspace|--prefix/.test(command));
  return commands.length > 0 && commands.every((command) => notATest.test(wordsOf(command)[0] ?? ':'));
}

/** A named task, by its name and by what it runs. */
function readTask(name: string, body: string, { texts }: Project): Reading {
  const called = [...texts].filter(([path]) => /\.sh$|^scripts?\//.test(path) && body.includes(path));
  const bodies = [body, ...called.map(([, text]) => text)];
  if (harmfulName.test(name) || bodies.some((one) => harmfulCommand.test(one))) return { leftOut: HARMFUL };
  if (besideName.test(name)) return { leftOut: BESIDE };
  if (/^(tests?|check|spec|runtests|run_tests)($|[:_-])/.test(name)) return { purpose: 'test' };
  if (/^(start|dev|develop|serve|server|run|runserver|preview)($|[:_-])/.test(name))
    return { purpose: 'server' };
  if (/^(install|init|deps|bootstrap)$/.test(name)) return { purpose: 'install' };
  const prepares =
    /(^|[:_-])(all|build|compile|bundle|set-?up|prepare|gen(erate)?|codegen|(make)?migrat(e|ions?)|seed|(create|init|sync)?db|init|venv|loaddata|collectstatic|compilemessages)($|[:_-])/;
  if (realData.test(name) && /db|seed|migrat/.test(name)) return { leftOut: HARMFUL };
  return prepares.test(name) ? { purpose: 'prepare' } : { leftOut: BESIDE };
}

function readMake(targets: string[], project: Project): Reading {
  const makefile = project.texts.get('Makefile');
  if (makefile === undefined) return { leftOut: BESIDE };
  const rules = new Map(
    [...makefile.matchAll(/^(\w[\w./-]*) *:(?!=)(.*(?:\n\t.*)*)/gm)].map(([, name = '', rule = '']) => [
      name,
      rule,
    ]),
  );
  const [target = [...rules.keys()][0] ?? ''] = targets;
  const reached = new Set([target, ...targets]);
  for (const name of reached)
    for (const word of rules.get(name)?.split(/\s+/) ?? []) if (rules.has(word)) reached.add(word);
  if (targets.some((name) => harmfulName.test(name))) return { leftOut: HARMFUL };
  return readTask(target, [...reached].map((name) => rules.get(name)).join('\n'), project);
}

function readFile(path: string, operands: string[], project: Project): Reading {
  const file = path.replace(/^\.\//, '');
  const isBuilt = /^(dist|build|lib|out)\//.test(file);
  if (!isBuilt && ![file, `${file}.js`].some((one) => exists(one, project)) && file !== '.')
    return { leftOut: CONSUMERS };
  if (/^(examples?|demos?|samples?|bench\w*)\b/.test(file)) return { leftOut: BESIDE };
  const stem = file.replace(/^.*\/|\.\w+$/g, '');
  if (/^(manage|setup)\.py$/.test(file))
    return readTask((operands[0] ?? '').replace('develop', 'install'), '', project);
  if (/^(server|app|index|main|www|wsgi|bot|\.)$/.test(stem) && operands.length === 0)
    return { purpose: 'server' };
  return readTask(/^tests?\//.test(file) ? 'test' : stem, file, project);
}

function readModule([module = '', ...rest]: string[], project: Project): Reading {
  if (module === 'venv') return { purpose: 'prepare' };
  if (module === 'manage') return readFile('manage.py', rest, project);
  const reading = readWords([module, ...rest], project);
  const isOwn = [module.split('.')[0] ?? '', `${module}.py`].some((name) => project.names.includes(name));
  return 'leftOut' in reading && isOwn && rest.length === 0 && !harmfulName.test(module)
    ? { purpose: 'server' }
    : reading;
}

function readPipInstall(rest: string[], project: Project): Reading {
  const operands = rest.filter((word) => !word.startsWith('-')).slice(1);
  if (
    rest.some((word) => /^(-r|--requirement|--group)/.test(word)) ||
    operands.some((word) => word.startsWith('.') || (word.includes('/') && exists(word, project)))
  )
    return { purpose: 'install' };
  const areTools = operands.every(
    (word) =>
      testRunner.test(word) || /^(pip|setuptools|wheel|virtualenv|poetry|pipenv|uv|pytest-.*)$/.test(word),
  );
  return areTools && !operands.includes(project.pyproject?.project?.name ?? '')
    ? { purpose: 'prepare' }
    : { leftOut: CONSUMERS };
}
