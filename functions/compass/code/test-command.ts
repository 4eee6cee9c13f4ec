import { quote } from 'shell-quote';
import { foldersAbove, inside, isPython } from './files.ts';
import type { CodeMap } from './map.ts';

/** Past this, nobody wants the list: they run everything. */
const MAX_NAMED = 12;

const DJANGO = 'python manage.py test';

const runners: [dependency: string, command: string][] = [
  ['vitest', 'npx vitest run'],
  ['jest', 'npx jest'],
  ['mocha', 'npx mocha'],
  ['ava', 'npx ava'],
  ['tap', 'npx tap'],
  ['@playwright/test', 'npx playwright test'],
];

/** A name that starts with a dash must not be read as an option. */
export const shellWords = (...words: string[]) =>
  words.map((word) => (/^\w[\w./@+-]*$/.test(word) ? word : quote([word.replace(/^-/, './-')]))).join(' ');

function runnerOf(
  { packages, tree }: CodeMap,
  test: string,
): { folder: string; command: string; takesFiles: boolean } {
  if (isPython(test)) {
    const has = (name: string) => (folder: string) => tree.has(inside(folder, name));
    const usesPytest = foldersAbove(test).some(
      (folder) => has('conftest.py')(folder) || has('pytest.ini')(folder),
    );
    const django = usesPytest ? undefined : foldersAbove(test).find(has('manage.py'));
    return {
      folder: django ?? '',
      command: django === undefined ? 'python -m pytest' : DJANGO,
      takesFiles: true,
    };
  }
  const holders = packages.above(test);
  for (const { folder, scripts, ranges } of holders) {
    const script = scripts.test ?? '';
    const known = runners.filter(([name]) => ranges.has(name));
    const [, command] = runners.find(([name]) => script.split(/\s/).includes(name)) ?? known[0] ?? [];
    if (/\bnode\b.*--test\b/.test(script)) return { folder, command: 'node --test', takesFiles: true };
    if (command) return { folder, command, takesFiles: true };
  }
  return {
    folder: holders.find(({ scripts }) => scripts.test)?.folder ?? '',
    command: 'npm test',
    takesFiles: false,
  };
}

/** Commands that run these tests, from the repository's root. */
export function testCommands(map: CodeMap, tests: string[]): string[] {
  const groups = new Map<string, ReturnType<typeof runnerOf> & { files: string[] }>();
  for (const test of tests) {
    const runner = runnerOf(map, test);
    const key = inside(runner.folder, runner.command);
    const group = groups.getOrInsert(key, { ...runner, files: [] });
    const file = runner.folder ? test.slice(runner.folder.length + 1) : test;
    group.files.push(runner.command === DJANGO ? file.replace(/\.py$/, '').replaceAll('/', '.') : file);
  }
  return [...groups.values()].map(({ folder, command, takesFiles, files }) => {
    const whole = command.startsWith('npx') ? 'npm test' : command;
    const line = takesFiles && files.length <= MAX_NAMED ? `${command} ${shellWords(...files)}` : whole;
    return folder ? `(cd ${shellWords(folder)} && ${line})` : line;
  });
}
