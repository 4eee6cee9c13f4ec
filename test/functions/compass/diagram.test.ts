// @vitest-environment happy-dom
import * as fc from 'fast-check';
import mermaid from 'mermaid';
import { expect, test } from 'vitest';
import { flowchart } from '../../../functions/compass/notes/diagram.ts';

const awkward = [
  'end',
  'graph',
  'click',
  'style',
  '"',
  '`',
  '[x]',
  '(',
  '}',
  '-->',
  '%%{init',
  ';',
  '#',
  '<b>',
  '\n',
  '```',
  ' ',
];
const label = fc
  .array(fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: 'binary', maxLength: 8 })), { maxLength: 8 })
  .map((parts) => parts.join(''));
const box = fc.record({ id: label, label, isSubject: fc.boolean() });
const arrows = fc.array(fc.record({ from: box, to: box, isDotted: fc.boolean() }), {
  minLength: 1,
  maxLength: 12,
});

test("Mermaid's parser takes every diagram, whatever the names in it", async () => {
  await expect(mermaid.parse('flowchart TD\n a[x[y]] --> end')).rejects.toThrow();
  await fc.assert(
    fc.asyncProperty(arrows, async (drawn) => {
      const lines = flowchart(drawn).source.split('\n').slice(1, -1);
      expect(await mermaid.parse(lines.join('\n'))).toMatchObject({
        diagramType: expect.stringMatching(/^flowchart/),
      });
      expect(lines.length).toBeLessThanOrEqual(drawn.length + 1);
    }),
    { seed: 10, numRuns: 200 },
  );
});
