import { BadInput } from '../../../shared/input/problem.ts';
import { unknown } from '../../../shared/input/words.ts';
import type { Invocation } from '../options.ts';
import type { Outcome } from '../terminal.ts';

/** Only those that read code wait for the parsers to load. */
const modes = new Map<string, () => Promise<(path: string, invocation: Invocation) => Promise<Outcome>>>([
  ['discover', async () => (await import('../compass/code.ts')).discover],
  ['explore', async () => (await import('../compass/code.ts')).explore],
  ['impact', async () => (await import('../compass/code.ts')).impact],
  ['resolve', async () => (await import('../compass/resolve.ts')).resolve],
  ['triage', async () => (await import('../compass/triage.ts')).triage],
]);

export default async function compass(invocation: Invocation): Promise<Outcome> {
  const [mode = '', path, extra] = invocation.operands;
  const load = modes.get(mode);
  if (!load) throw new BadInput(`proof compass: ${unknown('mode', mode, modes.keys())}`);
  if (extra) throw new BadInput(`proof compass: did not expect "${extra}"`);
  if (mode === 'triage' && !path) throw new BadInput('proof compass triage: needs a LOG');
  return (await load())(path ?? '.', invocation);
}
