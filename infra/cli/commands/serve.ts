import { keepHeapSmall } from '../../../functions/runner/heap.ts';
import { jsonLog } from '../../../shared/function/log.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { redactor } from '../../../shared/secret/redact.ts';
import { secretValues } from '../../../shared/secret/secrets.ts';
import { serve as startServing } from '../../local/serve.ts';
import { type Invocation, wholeNumber } from '../options.ts';
import { configOf, DEFAULT_HOME, projectsMeant } from '../project.ts';
import { exitStatus, interruption, type Outcome } from '../terminal.ts';

export default async function serve(invocation: Invocation): Promise<Outcome> {
  const { home = DEFAULT_HOME, host } = invocation;
  const whole = configOf(invocation);
  if (!whole) throw new BadInput('proof serve needs a proof.yml, and proof init writes one');
  const config = { ...whole, projects: projectsMeant(whole, invocation) };
  const port = wholeNumber('--port', invocation.port ?? process.env.PORT, 0, 65_534) ?? 8080;
  const boardPort = wholeNumber('--board-port', invocation['board-port'], 0, 65_535) ?? (port && port + 1);
  const log = jsonLog((line) => process.stderr.write(line), redactor(secretValues(process.env)));

  keepHeapSmall();
  const serving = await startServing({ config, environment: process.env, home, log, host, port, boardPort });
  log('INFO', 'Listening', {
    webhook: serving.webhookUrl,
    validate: serving.validateUrl,
    board: serving.boardUrl,
  });
  const signal = await interruption();
  log('INFO', 'Stopping', { signal });
  // With no tidying up: a check cut short must not be recorded, and the next start takes up each task again.
  return { status: exitStatus.fine, json: { stopped: signal }, lines: [] };
}
