import { INFERRED, isOneLine } from '../../../shared/coldstart/plan.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { CONSUMERS, type Purpose, readCommand, UNKNOWN } from './commands.ts';
import type { DocLine } from './document.ts';
import { isAboutSetup, type Project } from './project.ts';
import { commandsOn, wordsOf } from './shell.ts';

export interface Command {
  run: string;
  source: string;
}
export type Kept = Command & { purpose: Purpose };
export type LeftOut = Command & { why: string };

const elsewhere =
  /deploy|releas|publish|production|docker|windows|benchmark|upgrad|migrating|uninstall|troubleshoot|faq|example|\bapi\b(?! keys?\b|.*(run|start))|documentation|\bdocs\b|changelog|translat/i;

/** Such as "Tests and benchmarks". */
const alsoHere = /^(running (the )?)?(test(s|ing)?|develop(ment|ing)|install(ation)?|set ?up)( and |, | & )/i;

const MAX_COMMANDS = 2000;

const clones = /^(git|gh repo) clone /;
const activation = (manager: string) => `source "$(${manager} run printenv VIRTUAL_ENV)/bin/activate"`;

/** The commands of the documents, in blocks and in prose, parted into what is run and what is not. */
export function documentedCommands(project: Project): { kept: Kept[]; leftOut: LeftOut[] } {
  const [kept, leftOut]: [Kept[], LeftOut[]] = [[], []];
  let [previous, known] = ['', 0];
  // The section in which a folder was made and entered, as for a new project that uses this one.
  let strayedIn: string | undefined;
  for (const line of project.docs)
    for (const run of spansOf(line).flatMap(commandsOn)) {
      const [move, section] = [moveOf(run, previous, project), line.headings.join('\n')];
      previous = run;
      if (move === 'into the clone') continue;
      if (move === 'away') strayedIn = section;
      if (strayedIn !== section || clones.test(run)) strayedIn = undefined;
      const reading = strayedIn === undefined ? readCommand(run, project) : { leftOut: CONSUMERS };
      if (!('leftOut' in reading && [UNKNOWN, CONSUMERS].includes(reading.leftOut)) && ++known > MAX_COMMANDS)
        throw new BadInput(
          `The documents give over ${MAX_COMMANDS} commands, which is too many to plan from`,
        );
      const heading = line.headings.findLast((one) => elsewhere.test(one) && !alsoHere.test(one));
      const { source } = line;
      const [, shellOf] = /^(poetry|pipenv) shell$/.exec(run) ?? [];
      // That shell is interactive, and the steps after it need its environment.
      if (shellOf && !heading) kept.push({ run: activation(shellOf), source: INFERRED, purpose: 'prepare' });
      else if ('leftOut' in reading) {
        if (line.isCommand && reading.leftOut !== UNKNOWN)
          leftOut.push({ run, source, why: reading.leftOut });
      } else if (heading) leftOut.push({ run, source, why: `is under "${heading}"` });
      else kept.push({ run, source, ...reading });
    }
  return { kept, leftOut };
}

function moveOf(run: string, previous: string, { names }: Project): 'into the clone' | 'away' | undefined {
  const [, folder] = /^cd (\S+?)\/?$/.exec(run) ?? [];
  if (!folder) return undefined;
  // The clone's folder often has the name of a package inside it.
  if (clones.test(previous))
    return /([\w.-]+?)(\.git)?\/?$/.exec(previous)?.[1] === folder ? 'into the clone' : undefined;
  const isNew = wordsOf(previous).includes(folder) && !previous.startsWith('cd ') && !/^\.\.?$/.test(folder);
  return isNew && !names.includes(folder.split('/')[0] ?? '') ? 'away' : undefined;
}

function spansOf(line: DocLine): string[] {
  if (!isOneLine(line.text)) return [];
  if (line.isCommand) return [line.text];
  if (/\b(don't|do not|never|instead of|no need)\b/i.test(line.text)) return [];
  // We would run it at the root, where it means something else.
  if (/\bin(side)? the (?!root|project|repo|clone|top|same)\S+ (folder|directory)/i.test(line.text))
    return [];
  if (!isAboutSetup(line) && !/\brun\b/i.test(line.text)) return [];
  // In a link, a command is the name of a page about it.
  const spans = [...line.text.replace(/\[[^[\]]*\][([]/g, '').matchAll(/`(?:\$ )?([^`]+)`/g)].map(
    ([, span = '']) => span.trim(),
  );
  // One word in a code span is mostly a name.
  return spans.filter(
    (span) => span.includes(' ') || (/^(pytest|tox|yarn|make)$/.test(span) && /\brun\b/i.test(line.text)),
  );
}
