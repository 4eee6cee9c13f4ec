import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { conditionTable } from '../../shared/note/conditions.ts';
import {
  block,
  bullets,
  code,
  folded,
  image,
  link,
  listed,
  md,
  numbered,
  paragraphs,
} from '../../shared/note/markdown.ts';
import { plainText, slackText, terminalText } from '../../shared/note/render.ts';
import { soupOf } from '../support/soup.ts';

// biome-ignore format: a word list reads best as a paragraph
const outside = soupOf([
  '`', '``', '```', '~~~', '\n', '\n\n', '\r', '\t', ' ', '    ', '\\', '|', '*', '- ', '# ', '>>>', '$', '&lt;', '\u2028', '\0', '\u001b[2J', '\u202e',
  '/close', '\n/close\n', '@all', '@here', '#12', '!3', '~bug', '<!channel>', 'https://other.example/',
  '<!--', '-->', '<!-- proof-of-done x -->', '<b>', '</summary>', '</details>', '[', ']', ']: x', '](', ')', '"',
]);
const PAGE = 'https://app.example/';

const places = {
  'a sentence': (text) => md`a ${code(text)} b`,
  'a line of its own': (text) => paragraphs(code(text), md`after`),
  'a quotation': (text) => md`> ${code(text)}`,
  'a run of names': (text) => listed([code(text), code(text), code(text)]),
  'a block': (text) => paragraphs(block(text, 'shell'), md`after`),
  "a block's language": (text) => paragraphs(block('a', text), md`after`),
  bullets: (text) => bullets([code(text), paragraphs(md`a`, block(text)), md`after`]),
  'a numbered list': (text) => numbered(Array(10).fill(paragraphs(code(text), block(text)))),
  'a fold': (text) => paragraphs(folded(md`a ${code(text)}`, block(text), code(text)), md`after`),
  "a link's label": (text) => bullets([link(code(text), PAGE)]),
  "a link's address": (text) => md`${link(md`a`, PAGE + text)} ${image(md`b`, PAGE + text, 10)}`,
  'a table': (text) => conditionTable([{ name: 'a', met: false, detail: code(text).source }]),
};

const markdown = new MarkdownIt({ html: true, linkify: true });

/** All that a reader gets, less what is in code. GitLab looks for actions, mentions and references only there. */
const skeletonOf = ({ source }) =>
  markdown
    .parse(source, {})
    .flatMap((token) => token.children ?? [token])
    .map(({ type, content }) => (/^(code_inline|fence)$/.test(type) ? type : `${type} ${content}`));

test.each(Object.entries(places))('outside text in %s stays text', async (_, place) => {
  const harmless = skeletonOf(place('a'));
  await fc.assert(
    fc.property(outside, (text) => {
      const note = place(text);
      expect(skeletonOf(note), note.source).toEqual(harmless);
      // What is looked for in the source, with no parser: quick actions, long quotations and our markers.
      expect(note.source).not.toMatch(/(^|\n)(\/|>>>)|<!--/);
      expect(terminalText(note) + plainText(note)).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
      expect(slackText(note).replace(/<https:\/\/app\.example\/[^<>|]*\|[^<>]*>/g, '')).not.toMatch(
        /[<>]|@(all|here)\b/,
      );
    }),
    { seed: 4, numRuns: 120, examples: [['a]: x'], ['\n>>>\n']] },
  );
});

test('a block shows its text as it is, in a note and on a terminal', async () => {
  await fc.assert(
    fc.property(soupOf(['`', '```', '\n', ' ', '/close', '<b>', '&lt;', 'a']), (written) => {
      const text = `a${written.replace(/[^ -~\n]|<!--/g, '')}z`;
      const note = folded(md`More`, bullets([block(text)]));
      const { content } = markdown.parse(note.source, {}).find(({ type }) => type === 'fence');
      expect(content).toBe(`${text}\n`);
      expect(terminalText(note)).toContain(text.replace(/^(?=.)/gm, '    '));
    }),
    { seed: 4, numRuns: 100 },
  );
});
