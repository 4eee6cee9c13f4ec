import { html } from 'hono/html';
import { clockTime } from '../input/words.ts';
import { short, type Verdict, verdictWords } from '../roll/verdict.ts';
import type { Html } from './page.ts';

/** Each has a shape of its own, for those who can't tell the colours apart. */
const shapes: Record<Verdict, string> = {
  held: 'm5 8.3 2 2 4-4.6',
  failed: 'm5.6 5.6 4.8 4.8m0-4.8-4.8 4.8',
  needs_person: 'M8 4.6v4M8 11.2v.1',
  not_checked: 'M5.2 8h5.6',
};

export function verdictMark(verdict: Verdict, words = verdictWords[verdict]): Html {
  return html`<span class="verdict ${verdict}"><svg viewBox="0 0 16 16" aria-hidden="true"><circle cx="8" cy="8" r="7"/><path d="${shapes[verdict]}"/></svg>${words}</span>`;
}

export function commitMark(commit: string): Html {
  return html`<code title="${commit}">${short(commit)}</code>`;
}

/** On the project's clock, which the page names once. */
export function timeMark(at: string | number, timeZone: string): Html {
  const time = new Date(at);
  const words = clockTime(time.getTime(), timeZone);
  return html`<time datetime="${time.toISOString()}" title="${words}">${words.slice(0, 16)}</time>`;
}

export function lead(kicker: Html | string, heading: Html | string, more?: Html | string): Html {
  return html`<header class="lead"><p class="kicker">${kicker}</p><h1>${heading}</h1>${more && html`<p>${more}</p>`}</header>`;
}

/** Rows with no value are left out. */
export function facts(rows: [name: string, value: Html | string | false | undefined | null][]): Html {
  return html`<dl class="facts">${rows.map(([name, value]) => value && html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;
}
