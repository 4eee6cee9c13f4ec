import type { Line } from './lines.ts';

const scenario =
  /^(?:scenario(?: outline| template)?|example|escenario|cen[aá]rio|sc[eé]nario|szenario|[场場]景|シナリオ)\s*#?\d*\s*(?:[:：.–—-]\s*|$)/i;
const given =
  /^(?:(?:given|dad[oa]s?|[eé]tant donn[eé]e?s?|soit|angenommen|gegeben)(?![\p{L}])|假如|假设|前提)/iu;
const when = /^(?:(?:when|cuando|quando|quand|lorsque|wenn)\b|当|もし)/i;
const then = /^(?:(?:then|entonces|ent[aã]o|alors|dann)\b|那么|ならば)/i;
const and = /^(?:(?:and|but|y|pero|e|mas|et|mais|und|aber)\b|而且|并且|かつ|examples\s*:|\|)/i;
const thenLater = /\s(?:then|entonces|ent[aã]o|alors|dann)\b/i;
const preamble =
  /^(?:feature|background|rule|caracter[ií]stica|funcionalidade|fonctionnalit[eé]|funktionalit[aä]t)\s*:/i;

export function startsScenario(text: string): boolean {
  return scenario.test(text);
}

export interface Scenario {
  title: string;
  steps: string[];
  lines: Line[];
}

/** The scenarios among the lines. Each has a Then: a sentence that merely starts with "When" is none. */
export function scenariosIn(lines: Line[]): Scenario[] {
  const found: Scenario[] = [];
  let current: Scenario | undefined;
  let inBackground = false;
  const concluded = new Set<Scenario>();
  const addStep = (one: Scenario, step: string) => {
    one.steps.push(step);
    if (then.test(step) || thenLater.test(step)) concluded.add(one);
  };
  const begin = (title: string): Scenario => {
    const next = { title, steps: [], lines: [] };
    found.push(next);
    return next;
  };

  for (const line of lines) {
    const { text } = line;
    if (preamble.test(text)) {
      inBackground = /^background/i.test(text);
      current = undefined;
    } else if (scenario.test(text)) {
      inBackground = false;
      const title = text.replace(scenario, '');
      const givenAt = title.search(/\bGiven\b/);
      const inline = /\bThen\b/.test(title.slice(givenAt)) ? givenAt : -1;
      current = begin(inline < 0 ? title : title.slice(0, inline).trim());
      if (inline >= 0) addStep(current, title.slice(inline));
      current.lines.push(line);
    } else if (inBackground || (line.kind === 'code' && /^[@#]/.test(text))) {
      // Shared set-up, a tag or a comment.
    } else if (given.test(text) || when.test(text) || (current && (then.test(text) || and.test(text)))) {
      const opens = given.test(text) || (when.test(text) && !current?.title);
      if (!current || (opens && concluded.has(current) && !(current.title && line.kind === 'code')))
        current = begin('');
      addStep(current, text);
      current.lines.push(line);
    } else if (current?.title && (line.cells || current.steps.length === 0)) {
      current.lines.push(line);
    } else {
      current = undefined;
    }
  }
  return found.filter((one) => concluded.has(one) || (one.title !== '' && one.steps.length > 0));
}
