import { html, raw } from 'hono/html';
import MarkdownIt from 'markdown-it';
import type { Condition } from '../../../shared/note/conditions.ts';
import type { Html } from '../../../shared/sheet/page.ts';
import { verdictMark } from '../../../shared/sheet/parts.ts';

const markdown = new MarkdownIt('zero').enable(['backticks', 'emphasis', 'escape', 'link']);

/** One line of our own Markdown. Whatever is in it, no tag of its own gets through. */
export function inline(source: string): Html {
  return html`${raw(markdown.renderInline(source))}`;
}

export function conditionsTable(conditions: Condition[]): Html {
  const mark = (met: boolean | null) =>
    met === null
      ? verdictMark('not_checked', 'Not tried')
      : met
        ? verdictMark('held', 'Met')
        : verdictMark('failed', 'Not met');
  return html`<table><thead><tr><th scope="col">Result</th><th scope="col">Condition</th><th scope="col">Found</th></tr></thead><tbody>${conditions.map(
    ({ name, met, detail }) =>
      html`<tr><td>${mark(met)}</td><th scope="row">${inline(name)}</th><td>${inline(detail)}</td></tr>`,
  )}</tbody></table>`;
}
