import { describe, expect, test } from 'vitest';
import { validateIssue } from '../../shared/issue/validate-issue.ts';

const [A, B] = ['A ticket is shown', 'The room is taken off the list'];
const list = `- [ ] ${A}\n- [x] ${B}`;
const criteriaOf = (description) =>
  validateIssue(description, {}).plan.checks.map(({ criterion }) => criterion);

describe('criteria, as teams write them', () => {
  // biome-ignore format: a word list reads best as a paragraph
  test.each([
    '# Acceptance criteria', '###### ACCEPTANCE CRITERIA:', 'Acceptance criteria\n---', '## ✅ Acceptance Criteria (must have)', '## :dart: Acceptance criteria', '## 3. Acceptance criteria',
    '**Acceptance criteria:**', '**Acceptance criteria**:', '__Acceptance criteria__', '*Acceptance criteria:*', 'Acceptance criteria:', '<h3>Acceptance criteria</h3>\n', '<b>Acceptance criteria</b>',
    '## Acceptance scenarios', '## AC', 'ACs:', 'Done when:', 'This is done when:', '## Definition of done',
    '## Criterios de aceptación', '## Critérios de aceitação', '## Critères d’acceptation', '## Akzeptanzkriterien', '## 验收标准', '驗收標準：', '## 受け入れ条件',
  ])('under the label %j', (label) => {
    expect(criteriaOf(`Some background.\n\n${label}\n${list}\n\n## Tasks\n- [ ] Write the code`)).toEqual([A, B]);
  });

  test.each([
    [
      'a list item as the label',
      `- Owner: library\n- **Acceptance criteria:**\n  - ${A}\n  - ${B}\n- Estimate: 3`,
    ],
    [
      'a details block',
      `<details><summary>Acceptance criteria</summary>\n\n${list}\n\n</details>\n\n- Something else`,
    ],
    [
      'a details block with no blank lines',
      `<details>\n<summary><b>Acceptance criteria</b></summary>\n${list}\n</details>`,
    ],
    [
      'a byte-order mark, CRLF and quick actions',
      `\ufeff## Acceptance criteria\n${list}\n/label ~feature\n/assign me`.replaceAll('\n', '\r\n'),
    ],
    [
      'a definition of done beside them',
      `## Definition of done\n- Reviewed\n## Acceptance criteria\n${list}`,
    ],
    [
      'comments',
      `<!--\n## Acceptance criteria\n- Hidden\n-->\n## Acceptance criteria\n<!-- - [ ] Sample -->\n- ${A} <!-- why -->\n- ${B}`,
    ],
    ['a quotation', `> **Acceptance criteria**\n> - ${A}\n> - ${B}`],
    ...Object.entries({
      bullets: `* ${A}\n* ${B}`,
      numbers: `1. ${A}\n2. ${B}`,
      'numbers with brackets': `1) ${A}\n2) ${B}`,
      'pasted bullets': `• ${A}\n• ${B}`,
      'bare lines': `${A}\n${B}`,
      paragraphs: `${A}\n\n${B}`,
      ids: `- AC1: ${A}\n- **AC-2** ${B}`,
      'ids as headings': `### AC1: ${A}\n### AC2: ${B}`,
      'table rows': `| ID | Criterion | Priority |\n|---|---|---|\n| AC1 | ${A} | High |\n| AC2 | ${B} | Low |`,
      'an introduction': `All of these must hold:\n\n${list}`,
      'groups under subheadings': `### Booking\n- ${A}\n### Listing\n- ${B}`,
      'a table of metadata after them': `${list}\n\n| Field | Value |\n|---|---|\n| Points | 3 |`,
      'unfilled prompts among them': `${list}\n- [ ] ...\n- [ ] Criterion 3\n- [ ] [Describe the outcome]\n- [ ]`,
      'a wrapped line': `- A ticket\n  is shown\n- ${B}`,
    }).map(([name, body]) => [name, `## Acceptance criteria\n\n${body}\n`]),
  ])('with %s', (_, description) => expect(criteriaOf(description)).toEqual([A, B]));

  test('sub-items belong to their criterion', () => {
    expect(criteriaOf(`AC:\n- ${A}\n  - with the room\n  - with the time\n- ${B}`)).toEqual([
      `${A}: with the room; with the time`,
      B,
    ]);
  });

  const [one, two] = [
    'Given a room\nWhen I book it\nThen I get a ticket',
    'Given a ticket\nWhen I cancel\nThen the room is free\nAnd I am told',
  ];
  const scenarios = `Feature: Booking\n\nScenario: Book\n${one}\n\nScenario: Cancel\n${two}`;
  test.each([
    ['fenced', `## Acceptance criteria\n\`\`\`gherkin\n${scenarios}\n\`\`\``],
    ['in a fence that is never closed', `## Acceptance criteria\n\`\`\`\n${scenarios}`],
    ['not fenced', `## Acceptance criteria\n${scenarios}`],
    ['with no scenario lines', `## Acceptance criteria\n${one}\n\n${two}`],
    [
      'on one line each, with bold keywords',
      `## Acceptance criteria\n${[one, two].map((text) => `- ${text.replace(/^\w+/gm, '**$&**').replaceAll('\n', ' ')}`).join('\n')}`,
    ],
    ['as the whole description', scenarios],
  ])('Gherkin %s', (_, description) => {
    expect(criteriaOf(description)).toEqual(
      [one, two].map((text) => expect.stringContaining(text.replaceAll('\n', ' '))),
    );
  });

  test.each([
    ['nothing', ''],
    ['a task list under another heading', `## Tasks\n${list}`],
    ['an empty section', `## Acceptance criteria\n\n## Tasks\n${list}`],
    ["a template's prompt", '## Acceptance criteria\n\n_List the acceptance criteria here_\n\n- [ ] …'],
    ['unfilled Gherkin', '## Acceptance criteria\nGiven [context]\nWhen [action]\nThen [outcome]'],
    ['a mention in passing', `We should agree on the acceptance criteria before anyone starts.\n\n${list}`],
  ])('%s is no criteria', (_, description) => expect(criteriaOf(description)).toEqual([]));
});

describe('steps in an issue', () => {
  const steps = [
    { do: 'goto', path: '/rooms' },
    { do: 'expect_text', text: 'Booked' },
  ];

  test('are sentences under a criterion, and prose needs a person', () => {
    expect(
      validateIssue(
        `## AC\n- ${A}\n  1. On a phone\n  1. open /rooms\n  2. See “Booked”.\n  3. Afterwards: Click "Cancel"\n- ${B}`,
        {},
      ).plan.checks,
    ).toEqual([
      { criterion: A, viewport: 'phone', steps, cleanup: [{ do: 'click', target: { name: 'Cancel' } }] },
      { criterion: B, needs_person: expect.stringContaining('prose') },
    ]);
  });

  test('or a proof fence, which never stands for a criterion that it does not name', () => {
    const fence = `\`\`\`proof\n${JSON.stringify({ checks: [{ criterion: A, steps }] })}\n\`\`\``;
    expect(validateIssue(`## AC\n${list}\n\n${fence}`, {}).plan.checks).toEqual([
      { criterion: A, steps },
      expect.objectContaining({ criterion: B, needs_person: expect.any(String) }),
    ]);
    expect(validateIssue(fence, {}).plan.checks).toEqual([{ criterion: A, steps }]);
  });

  test('each problem has its line in the issue', () => {
    const description = `## AC\n- ${A}\n  - Clik "Book"\n  - See "[[time]]"\n\n\`\`\`proof\n- do: reload\n- do: expect_txt\n\`\`\``;
    expect(validateIssue(description, {}).problems.map(({ at }) => at)).toEqual([
      'line 3',
      'line 4',
      'line 8, [1].do',
    ]);
  });
});

test('no-break spaces in the markup of a pasted list are spaces, and those in a value are kept', () => {
  const clean =
    '## Acceptance criteria\n- [ ] First\n  - Fill "A" with "1\u202f2"\n  - See "B"\n- [ ] Second';
  const pasted = clean.replace(/^[ #-]+(\[ \] )?/gm, (start) => start.replaceAll(' ', '\u00a0'));
  expect(validateIssue(pasted, {})).toEqual(validateIssue(clean, {}));
  expect(validateIssue(pasted, {}).plan.checks[0].steps[0].value).toBe('1\u202f2');
});
