import { mendSentence, readSentence } from '../plan/read-sentence.ts';
import { type Scenario, scenariosIn } from './gherkin.ts';
import { actsAsTitle } from './labels.ts';
import type { Line } from './lines.ts';
import { criterionId, labelledSections } from './sections.ts';

export interface Criterion {
  text: string;
  line: number;
  /** What is written under it: steps, a proof fence, or more prose. */
  under: Line[];
}

const prompt =
  /^(?:(?:acceptance )?(?:criteri(?:on|a)|item|requirement|condition|outcome)\s*#?(?:\d+|one|two|three|[a-z])?|(?:first|second|third|another) (?:criteri(?:on|a)|item|requirement|condition)|tbd|tbc|to ?do|n\/?a|none|no response|x+|etc)[.:…\s]*$/i;
const instruction =
  /^(?:please )?(?:add|list|describe|define|write|enter|insert|specify|provide|fill in|replace|outline|what)\b.*\b(?:criteri(?:a|on)|conditions|here|(?:considered|to be) (?:done|complete))\b(?:.*\b(?:here|below|met|done|complete|issue|story)\b)?[.:?…]*$/i;

/** An issue's acceptance criteria, however its team writes them. */
export function findCriteria(lines: Line[]): Criterion[] {
  const { labelled, fallback } = labelledSections(lines);
  const attempts = [
    () => labelled.flatMap(criteriaIn),
    () =>
      scenariosIn(lines)
        .filter(({ title, steps }) => title || !/^when/i.test(steps[0] ?? ''))
        .map(fromScenario),
    () => fallback.flatMap(criteriaIn),
  ];
  for (const attempt of attempts) {
    const criteria = attempt().filter(({ text }) => !isUnfilled(text));
    if (criteria.length > 0) return criteria;
  }
  return [];
}

/** A template's prompt, left as it was: nothing remains once its blanks are taken out. */
function isUnfilled(text: string): boolean {
  const blanks = /(?<!\[)\[[^[\]]*\]|<[^<>]*>|\{[^{}]*\}|^\(.*\)$|\.{3}|…|_{2,}/g;
  const rest = text.replace(blanks, ' ');
  const scaffolding = /\b(?:scenario|given|when|then|and|an?|the|i)\b/gi;
  return (
    !/\p{L}/u.test(rest === text ? text : rest.replace(scaffolding, '')) ||
    prompt.test(text) ||
    instruction.test(text.slice(0, 300))
  );
}

function fromScenario({ title, steps, lines }: Scenario): Criterion {
  return {
    text: [title, steps.join(' ')].filter(Boolean).join(': '),
    line: lines[0]?.number ?? 1,
    under: [],
  };
}

/** The ways that a line may have been meant: as typed, less an editor's escapes, or as rendered. */
export function spellings({ source, text }: Line): string[] {
  return [source.replace(/\\([[\]_*#<>~|.!()+&-])/g, '$1').replace(/\\$/, ''), text];
}

export function looksLikeStep(line: Line): boolean {
  return spellings(line).some(readSentence) || mendSentence(line.text) !== undefined;
}

interface Entry {
  line: Line;
  /** The line's text, and that of the lines onto which it wraps. */
  parts: string[];
  under: Line[];
}

function criteriaIn(section: Line[]): Criterion[] {
  const entries = outline(section);
  const scenarios = scenariosIn(entries.flatMap(({ line, under }) => [line, ...under]));
  // A scenario that sits under an item belongs to that item.
  const heads = new Set(entries.map(({ line }) => line));
  const standalone = scenarios.filter(({ lines: [first] }) => first && heads.has(first));
  const told = new Set(standalone.flatMap(({ lines }) => lines));
  const rest = entries.filter(({ line }) => !told.has(line));

  // Beside a list, loose prose is an introduction or an aside, and a table is about something else.
  const isListed = ({ line, under }: Entry) =>
    line.kind === 'item' || criterionId.test(line.text) || under.length > 0;
  const listed = rest.filter(isListed);
  const listStart = (listed[0]?.line ?? standalone[0]?.lines[0])?.number ?? Number.POSITIVE_INFINITY;
  const rows = tableCriteria(section.filter(({ number }) => number < listStart));
  const prose = rest.filter(
    ({ line }) => line.kind === 'text' && !actsAsTitle(line) && !/[:：]$/.test(line.text),
  );
  const chosen = listed.length + standalone.length + rows.length > 0 ? listed : prose;

  return [
    ...chosen.map(({ line, parts, under }) => ({
      text: parts.join(' ').replace(criterionId, '') || (under.shift()?.text ?? ''),
      line: line.number,
      under,
    })),
    ...standalone.map(fromScenario),
    ...rows,
  ].sort((a, b) => a.line - b.line);
}

/** Groups lines into outermost entries, each with the lines that belong to it. */
function outline(section: Line[]): Entry[] {
  const entries: Entry[] = [];
  for (const line of section) {
    const last = entries.at(-1);
    if (last && last.under.length === 0 && wraps(last, line)) last.parts.push(line.text);
    else if (last && belongsTo(last, line)) last.under.push(line);
    else if (line.kind !== 'proof') entries.push({ line, parts: [line.text], under: [] });
  }
  return entries;
}

const WRAPPED_LENGTH = 55;

function wraps(entry: Entry, line: Line): boolean {
  if (
    line.kind !== 'text' ||
    !line.continues ||
    /^(given|when|then)\b/i.test(entry.line.text) ||
    looksLikeStep(line)
  )
    return false;
  if (entry.line.kind === 'item') return !/^given\b/i.test(line.text);
  return (
    entry.line.text.length >= WRAPPED_LENGTH &&
    !/[.!?。]/.test(entry.parts.at(-1)?.at(-1) ?? '') &&
    /^\p{Ll}/u.test(line.text)
  );
}

function belongsTo({ line: head, under }: Entry, line: Line): boolean {
  if (head.kind === 'item')
    return line.depth > head.depth || (line.depth === head.depth && line.kind !== 'item');
  if (head.kind !== 'text' && head.kind !== 'heading') return false;
  if (line.kind === 'proof') return true;
  if (line.kind === 'heading' || criterionId.test(line.text)) return false;
  if (criterionId.test(head.text)) return true;
  return line.kind === 'item' && (under.length > 0 || looksLikeStep(line));
}

const mainColumn =
  /criteri|crit[eèé]r|kriteri|description|scenario|requirement|condition|expected|[标標][准準]|条件|基準/i;
const metadataColumn = /^(field|key|property|attribute|priority|estimate|owner|assignee|points)$/i;

function tableCriteria(lines: Line[]): Criterion[] {
  const criteria: Criterion[] = [];
  let columns: string[] = [];
  for (const { kind, cells = [], number } of lines) {
    if (kind === 'columns') {
      if (criteria.length > 0 && cells.join() !== columns.join()) break;
      columns = cells;
    }
    if (kind !== 'row' || metadataColumn.test(columns[0] ?? '')) continue;
    const steps = cells.flatMap((cell, i) =>
      /^(given|when|then)$/i.test(columns[i] ?? '') ? [`${columns[i]} ${cell}`] : [],
    );
    const named = cells.filter(
      (cell, i) => mainColumn.test(columns[i] ?? '') && /\p{L}/u.test(cell.replace(criterionId, '')),
    );
    const longest = cells.reduce((a, b) => (b.length > a.length ? b : a), '');
    const text = [...named, ...(steps.length > 0 ? [steps.join(' ')] : [])].join(': ') || longest;
    criteria.push({
      text: text.replace(/^\[[ x]\]\s*/i, '').replace(criterionId, ''),
      line: number,
      under: [],
    });
  }
  return criteria;
}
