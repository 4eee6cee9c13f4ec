import { parseArgs } from 'node:util';
import manifest from '../../package.json' with { type: 'json' };
import { BadInput } from '../../shared/input/problem.ts';
import { unknown } from '../../shared/input/words.ts';
import { type Invocation, type Option, options } from './options.ts';
import type { Outcome } from './terminal.ts';

interface Command {
  takes: '' | 'URL' | '[DIR]' | `${string}...`;
  does: string;
  options: Option[];
  /** Each loads only when it is run, so that `validate` never waits for a browser library. */
  load(): Promise<{ default(invocation: Invocation): Promise<Outcome> }>;
}

const everywhere: Option[] = ['json', 'home', 'config', 'project', 'help', 'version'];
const rolling: Option[] = ['url', 'commit', 'wait', 'timeout', 'concurrency', 'junit'];

// biome-ignore format: a table reads best with a row a line
export const commands = new Map<string, Command>([
  ['demo', { takes: '', does: 'the whole loop on this machine, narrated', options: ['once'], load: () => import('./commands/demo.ts') }],
  ['validate', { takes: 'FILE...', does: 'lists every problem in plans or issues', options: ['url'], load: () => import('./commands/validate.ts') }],
  ['run', { takes: 'PATH...', does: 'runs plans or issues, or folders of them, as one roll', options: rolling, load: () => import('./commands/run.ts') }],
  ['replay', { takes: '', does: 'runs every plan that has held in this home', options: rolling, load: () => import('./commands/replay.ts') }],
  ['retire', { takes: 'PATH...', does: 'stops replaying the plans of these files', options: [], load: () => import('./commands/retire.ts') }],
  ['outline', { takes: 'URL', does: "shows a page's roles, names and labels", options: ['account', 'timeout'], load: () => import('./commands/outline.ts') }],
  ['verify', { takes: '', does: 'checks the chain of rolls, and every frame', options: [], load: () => import('./commands/verify.ts') }],
  ['init', { takes: '', does: 'writes a commented proof.yml, and can register the webhook', options: ['url', 'gitlab', 'environment', 'webhook'], load: () => import('./commands/init.ts') }],
  ['doctor', { takes: '', does: 'checks all that the service depends on, with a cure for each failure', options: ['webhook'], load: () => import('./commands/doctor.ts') }],
  ['status', { takes: '', does: 'shows what is live, pinned, paused, pending or stuck', options: ['board'], load: () => import('./commands/status.ts') }],
  ['board', { takes: '', does: "shows a home's board on this machine", options: ['port'], load: () => import('./commands/board.ts') }],
  ['guard', { takes: '[DIR]', does: "applies the merge policy's diff conditions to a branch", options: ['base'], load: () => import('./commands/guard.ts') }],
  ['coldstart', { takes: 'MODE...', does: "proves that a README's setup works: plan [DIR], run [DIR] or diagnose LOG", options: ['write'], load: () => import('./commands/coldstart.ts') }],
  ['compass', { takes: 'MODE...', does: 'helps a contributor: discover, explore, impact or resolve [DIR], or triage LOG', options: ['base', 'issue', 'about', 'tour', 'skills', 'green', 'markdown'], load: () => import('./commands/compass.ts') }],
  ['mcp', { takes: '', does: 'offers outline, validate and run as MCP tools on stdio', options: ['url', 'timeout'], load: () => import('./commands/mcp.ts') }],
  ['serve', { takes: '', does: 'runs every function in one process, against GitLab', options: ['host', 'port', 'board-port'], load: () => import('./commands/serve.ts') }],
]);

const row = (left: string, right: string) => `  ${left.padEnd(20)}${right}`;
const optionRows = (names: Option[]) =>
  names.map((name) => row(`--${name} ${options[name].takes}`, options[name].does));

function help(name = ''): string {
  const command = commands.get(name);
  const top = command
    ? [
        `Usage: proof ${name} ${command.takes}`.trim(),
        `  ${command.does}`,
        '',
        'Options:',
        ...optionRows(command.options),
      ]
    : [
        'Usage: proof COMMAND',
        '',
        ...[...commands].map(([key, { takes, does }]) => row(`${key} ${takes}`, does)),
        '',
        'Options:',
      ];
  const statuses =
    'Exit status: 0 held, allowed or fine, 1 failed, refused or tampered, 2 bad input, 3 needs a person or not checked.';
  return [...top, ...optionRows(everywhere), '', statuses].join('\n');
}

export function readInvocation(
  args: string[],
): { answer: string } | { load: Command['load']; invocation: Invocation } {
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const [name, ...operands] = positionals;
  if (values.version) return { answer: manifest.version };
  if (values.help || name === 'help') return { answer: help(name === 'help' ? operands[0] : name) };
  if (name === undefined) throw new BadInput(help());
  const command = commands.get(name);
  if (!command) throw new BadInput(`proof: ${unknown('command', name, commands.keys())}`);

  const refuse = (why: string) => new BadInput(`proof ${name}: ${why}\nSee proof ${name} --help`);
  const allowed = [...command.options, ...everywhere];
  for (const token of tokens.filter((one) => one.kind === 'option')) {
    const option = allowed.find((known) => known === token.name);
    if (!option)
      throw refuse(
        unknown(
          'option',
          token.rawName,
          allowed.map((known) => `--${known}`),
        ),
      );
    const { takes } = options[option];
    if (takes && (!token.value || token.value.startsWith('--')))
      throw refuse(`--${option} needs its ${takes}`);
    if (!takes && token.value !== undefined) throw refuse(`--${option} takes no value`);
  }
  const most = command.takes.endsWith('...') ? operands.length : command.takes ? 1 : 0;
  if (/^[A-Z]/.test(command.takes) && operands.length === 0)
    throw refuse(`needs a ${command.takes.replace('...', '')}`);
  if (operands.length > most) throw refuse(`did not expect "${operands[most]}"`);
  return { load: command.load, invocation: { ...values, operands } as Invocation };
}
