import { startsScenario } from './gherkin.ts';
import { actsAsTitle, type Label, moreCriteria, otherSubject, readLabel } from './labels.ts';
import type { Line } from './lines.ts';

export const criterionId = /^\[?(?:AC|CA|AK|SC|C)[ _#-]{0,2}\d+(?:\.\d+)*[a-z]?\b\]?[\s:：.)–—-]*/i;

/** The lines under each label that announces criteria. */
export function labelledSections(lines: Line[]): { labelled: Line[][]; fallback: Line[][] } {
  const labels = lines.map(readLabel);
  const sections: { label: Label; lines: Line[] }[] = [];
  for (const [index, line] of lines.entries()) {
    const label = labels[index];
    if (!label) continue;
    let end = index + 1;
    while (end < lines.length && !labels[end]) end++;
    const following = lines.slice(index + 1, end);
    const own: Line[] = label.rest
      ? [{ ...line, kind: 'text', text: label.rest, source: label.rest, stressed: '', depth: 0 }]
      : [];
    const body =
      line.kind === 'item'
        ? underItem(line, following, own.length > 0)
        : underTitle(line, following, own.length > 0);
    sections.push({ label, lines: [...own, ...body] });
  }
  const of = (fallback: boolean) =>
    sections.filter(({ label }) => label.fallback === fallback).map((section) => section.lines);
  return { labelled: of(false), fallback: of(true) };
}

function takeUntil(lines: Line[], ends: (line: Line) => boolean): Line[] {
  const end = lines.findIndex(ends);
  return end < 0 ? lines : lines.slice(0, end);
}

function underItem(label: Line, following: Line[], begun: boolean): Line[] {
  const inside = takeUntil(following, (line) => line.depth < label.depth + (line.kind === 'item' ? 1 : 0));
  if (inside.length > 0 || begun) return inside.map((line) => ({ ...line, depth: line.depth - label.depth }));
  // Nothing is nested, so the criteria are the label's siblings, up to the next label of any kind.
  return takeUntil(
    underTitle(label, following, false),
    (line) => line.depth === label.depth && actsAsTitle({ ...line, kind: 'text' }),
  );
}

function underTitle(label: Line, following: Line[], begunOnLabel: boolean): Line[] {
  let begun = begunOnLabel;
  let grouped = false;
  return takeUntil(following, (line) => {
    if (line.kind === 'break') return begun && !grouped;
    if (line.kind === 'summary') return begun;
    const namesCriterion = criterionId.test(line.text) || startsScenario(line.text);
    if (
      line.kind === 'heading' &&
      !namesCriterion &&
      (line.level ?? 0) <= (label.kind === 'heading' ? (label.level ?? 0) : 6)
    )
      return true;
    if (line.kind !== 'heading' && !(line.depth === 0 && actsAsTitle(line))) {
      // "Notes: none" starts another subject as well as "Notes:" alone does.
      if (
        begun &&
        line.kind === 'text' &&
        line.depth === 0 &&
        /^[^:]{1,25}:/.test(line.text) &&
        otherSubject.test(line.text)
      )
        return true;
      begun ||= line.kind !== 'text' || label.kind !== 'heading';
      return false;
    }
    if (namesCriterion || /^(given|when|then|and|examples|feature|background)\b/i.test(line.text)) {
      grouped ||= !begun;
      return false;
    }
    if (otherSubject.test(line.text)) return true;
    grouped ||= !begun;
    return !grouped && !moreCriteria.test(line.text);
  });
}
