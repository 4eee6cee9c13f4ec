import * as z from 'zod';
import type { LogLine } from '../../../shared/ci-log/lines.ts';
import { runtimeVersion, type Setup, serviceNames, systemPackage } from '../../../shared/coldstart/plan.ts';
import { converse } from '../../../shared/model/conversation.ts';
import { type Model, ModelGaveUp } from '../../../shared/model/model.ts';
import type { Finding } from './diagnose.ts';

const INSTRUCTIONS = `A project's setup failed in a clean container. You get the setup and the log of the step that failed.
Name the cause, if it is one of these. "quote" is the line of the log that shows it, copied exactly.
{"kind":"runtime_version","version":"20","quote":"..."}
{"kind":"missing_package","name":"an npm or PyPI package","quote":"..."}
{"kind":"missing_system_package","name":"a Debian package","quote":"..."}
{"kind":"missing_build_step","quote":"..."}
{"kind":"missing_service","name":"${serviceNames.join(' | ')}","quote":"..."}
For a bug in the project, a missing secret, or when you can't tell: {"kind":"unknown"}`;

const quote = z.string().trim().min(10);
const answerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('runtime_version'), version: runtimeVersion, quote }),
  z.object({
    kind: z.literal('missing_package'),
    name: z.string().regex(/^(@\w[\w.-]*\/)?\w[\w.-]{0,99}$/),
    quote,
  }),
  z.object({ kind: z.literal('missing_system_package'), name: systemPackage, quote }),
  z.object({ kind: z.literal('missing_build_step'), quote }),
  z.object({ kind: z.literal('missing_service'), name: z.enum(serviceNames), quote }),
  z.object({ kind: z.literal('unknown') }),
]);

/** A model names a cause, as a rule would. It never writes a command. */
export async function askAbout(model: Model, setup: Setup, lines: LogLine[]): Promise<Finding | undefined> {
  const shown = lines.length > 200 ? [...lines.slice(0, 60), ...lines.slice(-140)] : lines;
  const conversation = converse(model, INSTRUCTIONS, 3);
  try {
    let answer = await conversation.ask(
      { setup, log: shown.map(({ text }) => text.slice(0, 300)) },
      answerSchema,
    );
    while (answer.kind !== 'unknown') {
      const { quote: quoted } = answer;
      const evidence = lines.find(({ text }) => text.includes(quoted));
      if (evidence && answer.kind === 'runtime_version')
        return {
          cause: { kind: answer.kind, wanted: { name: setup.runtime.name, range: answer.version } },
          evidence,
        };
      if (evidence && answer.kind !== 'runtime_version') return { cause: answer, evidence };
      answer = await conversation.reject(['the quote is not in the log'], answerSchema);
    }
  } catch (error) {
    if (!(error instanceof ModelGaveUp)) throw error;
  }
  return undefined;
}
