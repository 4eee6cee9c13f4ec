import { randomOf } from '../simulation/random.ts';

const languages = {
  TypeScript: {
    manifests: { 'package.json': '{ "scripts": { "start": "node src/main.ts", "test": "vitest" } }' },
    pathOf: (number) => `src/part${number % 100}/file${number}.ts`,
    testOf: (number) => `test/file${number}.test.ts`,
    importOf: (number, up) =>
      `import { work${number}_0 } from '${up ? '../src' : '..'}/part${number % 100}/file${number}';\n`,
    define: (name, calls) => `
export function ${name}(items: { price: number; count: number }[], limit = 10): number {
  let total = 0;
  for (const { price, count } of items) {
    if (count > limit) throw new RangeError(\`Too many: \${count}\`);
    total += price * count + ${calls};
  }
  return Math.round(total * 100) / 100;
}
`,
  },
  Python: {
    manifests: { 'pyproject.toml': '' },
    pathOf: (number) => `src/part${number % 100}/file${number}.py`,
    testOf: (number) => `tests/test_file${number}.py`,
    importOf: (number) => `from part${number % 100}.file${number} import work${number}_0\n`,
    define: (name, calls) => `

def ${name}(items, limit=10):
    total = 0
    for price, count in items:
        if count > limit:
            raise ValueError(f"Too many: {count}")
        total += price * count + ${calls}
    return round(total, 2)
`,
  },
};

/** A project of this many files, a fifth of them tests. Each has ten functions, and nearly all depend on the first. */
export function generatedProject(language, count) {
  const { manifests, pathOf, testOf, importOf, define } = languages[language];
  const [files, random] = [{ ...manifests }, randomOf(count)];
  function fileOf(number, used, isTest) {
    const calls = used.map((one) => `work${one}_0(items)`).join(' + ') || '0';
    const bodies = Array.from({ length: 10 }, (_, at) =>
      define(`${isTest ? 'test' : 'work'}${number}_${at}`, calls),
    );
    return used.map((one) => importOf(one, isTest)).join('') + bodies.join('');
  }
  for (let number = 0; number < count * 0.8; number++) {
    const used = number === 0 ? [] : [...new Set([0, 1, 2].map(() => random.between(0, number - 1)))];
    files[pathOf(number)] = fileOf(number, used, false);
    if (number % 4 === 0) files[testOf(number)] = fileOf(number, [number], true);
  }
  const edit = (number, limit) => ({ [pathOf(number)]: files[pathOf(number)].replace('10', limit) });
  return { files, edit };
}
