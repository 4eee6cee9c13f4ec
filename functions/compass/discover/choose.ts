import { stemsOf } from '../code/words.ts';
import type { FirstTask } from './tasks.ts';

const MAX_TASKS = 3;

const kindSkills: [RegExp, FirstTask['kind']][] = [
  [/\b(\w*tests?|testing|jest|mocha|qa)\b/, 'test'],
  [/\b(docs?|document\w*|docstrings?|writing)\b/, 'doc'],
  [/\b(todos?|bugs?|bugfix\w*|refactor\w*|coding)\b/, 'todo'],
];

const languageSkills: [RegExp, RegExp][] = [
  [/\b(python|py|pytest|django|flask|fastapi)\b/, /\.py$/],
  [/\b(typescript|ts)\b/, /\.[cm]?tsx?$/],
  [/\b(javascript|js|node|nodejs|jest|vitest|mocha)\b/, /\.[cm]?[jt]sx?$/],
  [/\b(react|jsx|tsx|vue|svelte|front-?end)\b/, /\.([jt]sx|vue|svelte)$/],
];

function appeal({ kind, piece, reach }: FirstTask, interests: Set<string>): number {
  const lines = piece.endLine - piece.line + 1;
  const shared = new Set(stemsOf(`${piece.path} ${piece.name}`).filter((stem) => interests.has(stem))).size;
  // What nothing uses may be dead, and what takes two lines teaches little.
  const use = reach === 0 ? -3 : -reach / 2;
  const size = lines < 4 ? -3 : -Math.abs(lines - 15) / 15;
  return 10 * shared + { test: 2, todo: 1, doc: 0 }[kind] + use + size;
}

/** The best few for somebody with these skills, in different files and, where it can be, of different kinds. */
export function choose(tasks: FirstTask[], skills: string): FirstTask[] {
  const asked = skills.toLowerCase();
  const kinds = kindSkills.flatMap(([words, kind]) => (words.test(asked) ? [kind] : []));
  const languages = languageSkills.flatMap(([words, files]) => (words.test(asked) ? [files] : []));
  const interests = new Set(stemsOf(skills));
  let open = tasks
    .filter(({ kind }) => kinds.length === 0 || kinds.includes(kind))
    .filter(({ piece }) => languages.length === 0 || languages.some((files) => files.test(piece.path)))
    .map((task) => ({ task, score: appeal(task, interests) }));

  const chosen: FirstTask[] = [];
  while (chosen.length < MAX_TASKS && open.length > 0) {
    const { task: best } = open.reduce((a, b) => (b.score > a.score ? b : a));
    chosen.push(best);
    open = open
      .filter(({ task }) => task.id !== best.id && task.piece !== best.piece)
      .map(({ task, score }) => ({
        task,
        score: score - (task.kind === best.kind ? 3 : 0) - (task.piece.path === best.piece.path ? 6 : 0),
      }));
  }
  return chosen;
}
