import * as z from 'zod';
import { joined, Markdown, md } from './markdown.ts';

/** One row of a policy's answer. `met` is null for what was not tried. `detail` is Markdown of our own. */
export const conditionSchema = z.object({
  name: z.string(),
  met: z.boolean().nullable(),
  detail: z.string(),
});

export type Condition = z.infer<typeof conditionSchema>;
export type Finding = [met: Condition['met'], detail: Markdown];

/** Asks each rule of a policy about the facts, in the order in which the rules are written. */
export function conditionsOf<Facts>(
  rules: Record<string, (facts: Facts) => Finding>,
  facts: Facts,
): Condition[] {
  return Object.entries(rules).map(([name, rule]) => {
    const [met, detail] = rule(facts);
    return { name, met, detail: detail.source };
  });
}

export function allMet(conditions: Condition[]): boolean {
  return conditions.every(({ met }) => met === true);
}

/** What stands in the way, as one run of sentences. */
export function objections(conditions: Condition[]): Markdown {
  return joined(
    conditions.filter(({ met }) => met === false).map(({ detail }) => md`${new Markdown(detail)}.`),
    ' ',
  );
}

export function conditionTable(conditions: Condition[]): Markdown {
  // A bar ends a cell even inside a code span.
  const cell = (source: string) => new Markdown(source.replaceAll('|', '│'));
  const rows = conditions.map(
    ({ name, met, detail }) =>
      md`| ${met === null ? md`➖` : met ? md`✅` : md`❌`} | ${cell(name)} | ${cell(detail)} |`,
  );
  return joined([md`| | Condition | Found |`, md`| --- | --- | --- |`, ...rows], '\n');
}
