import {
  block,
  bullets,
  code,
  listed,
  type Markdown,
  md,
  numbered,
  paragraphs,
} from '../../../shared/note/markdown.ts';
import type { Atlas } from '../code/atlas.ts';
import { fileNameOf, folderOf, isAmongTests, isPython } from '../code/files.ts';
import { testCommands } from '../code/test-command.ts';
import { boxOf } from '../explore/note.ts';
import { blindSpots } from '../notes/blind-spots.ts';
import { flowchart } from '../notes/diagram.ts';
import { type Cite, count, nameOf, placed } from '../notes/words.ts';
import type { FirstTask } from './tasks.ts';

export interface Draft {
  id: string;
  /** Markdown too: GitLab finds mentions in a title. */
  title: Markdown;
  description: Markdown;
}

/** A test to start from: one of the same file, or failing that the closest by. */
function exampleTest({ modules, importers, isTest }: Atlas, path: string): string | undefined {
  const [folders, stem] = [new Set(folderOf(path).split('/')), fileNameOf(path).replace(/\..*/, '')];
  const closeness = (test: string) =>
    (importers.get(path)?.has(test) ? 10 : 0) +
    (fileNameOf(test).includes(stem) ? 3 : 0) +
    folderOf(test)
      .split('/')
      .reduce((sum, folder) => sum + (folders.has(folder) ? 4 : -0.1), 0);
  const tests = [...modules.keys()].filter((test) => isTest(test) && isPython(test) === isPython(path));
  return tests.sort((a, b) => closeness(b) - closeness(a))[0];
}

function wordsFor({ kind, piece, todo }: FirstTask, cite: Cite, example: Markdown | undefined) {
  const [name, place] = [code(nameOf(piece), 80), placed(cite, piece)];
  const comment = isPython(piece.path) ? md`docstring` : md`doc comment`;
  const like = example
    ? md` ${example} is a good one to start from.`
    : md` It will be the first in this language here.`;
  if (todo)
    return {
      title: md`Finish a TODO: ${code(todo.text, 120)}`,
      why: md`A comment at ${cite(piece.path, todo.line)} asks for this: ${code(todo.text)}`,
      steps: [
        md`Check that it is still wanted: the comment may be older than the code around it.`,
        md`Write a test that fails without it.${like}`,
        md`Make the change, and remove the comment.`,
      ],
      criteria: [
        md`What the comment asks for is done, and the comment is gone`,
        md`A test fails without the change`,
      ],
    };
  if (kind === 'test')
    return {
      title: md`Add a test for ${name}`,
      why: md`${place} is exported, and I found no test that reaches it, so it could break unnoticed.`,
      steps: [
        md`Write a test of its usual case.${like}`,
        md`Add one for each branch, and for an empty or wrong input.`,
        md`Break ${name} on purpose to see a test fail, and put it back.`,
      ],
      criteria: [
        md`A test calls ${name} and checks what it does`,
        md`Each of its branches is covered`,
        md`${name} itself is unchanged`,
      ],
    };
  return {
    title: md`Document ${name}`,
    why: md`${place} is exported and has no ${comment}, so the next reader has to work it out from the code.`,
    steps: [md`Write a ${comment}: what it is for, what it takes, what it gives back, and how it can fail.`],
    criteria: [md`${name} has a ${comment} that says what its name doesn't`, md`Its behaviour is unchanged`],
  };
}

export function draftOf(atlas: Atlas, task: FirstTask, cite: Cite): Draft {
  const { piece, reach, id } = task;
  const example = exampleTest(atlas, piece.path);
  const { title, why, steps, criteria } = wordsFor(task, cite, example ? cite(example) : undefined);
  const [callers, callees] = [
    atlas.callersOf(piece).filter(({ path }) => !isAmongTests(path)),
    atlas.calleesOf(piece),
  ];
  const tests = atlas.testsOf(piece).slice(0, 3);
  const commands = testCommands(
    atlas,
    tests.length > 0 || !example || task.kind === 'doc' ? tests : [example],
  );
  const arrows = [
    ...callers.slice(0, 4).map((one) => ({ from: boxOf(one), to: boxOf(piece, true) })),
    ...callees.slice(0, 4).map((one) => ({ from: boxOf(piece, true), to: boxOf(one) })),
  ];
  const alone = { from: { id: '', label: piece.path }, to: boxOf(piece, true), isDotted: true };
  const depending =
    reach === 0
      ? md`no other source file depends`
      : md`only ${count(reach, 'other source file depends', 'other source files depend')}`;
  return {
    id,
    title,
    description: paragraphs(
      why,
      md`It makes a safe first task: the code is ${count(piece.endLine - piece.line + 1, 'line')} long, and ${depending} on it.`,
      md`## Call graph`,
      flowchart(arrows.length > 0 ? arrows : [alone]),
      md`## Roadmap`,
      numbered([
        md`Read ${placed(cite, piece)}${callers.length > 0 && md`, and see how it is used by ${listed(callers.map((one) => placed(cite, one)))}`}.`,
        ...steps,
        md`Run the tests, and open a merge request that closes this issue.`,
      ]),
      commands.length > 0 && block(commands.join('\n'), 'shell'),
      md`## Acceptance criteria`,
      bullets([...criteria, md`The tests pass`].map((one) => md`[ ] ${one}`)),
    ),
  };
}

export function nothingNote(atlas: Atlas, skills: string): Markdown {
  return paragraphs(
    md`**I found no new first task${skills !== '' && md` for ${code(skills, 80)}`}.** I look for an untested export, a TODO or a missing doc comment, in code that few files depend on.`,
    blindSpots(atlas),
  );
}
