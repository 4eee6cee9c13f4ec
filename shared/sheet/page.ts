import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';
import { pageStyle, sheetStyle } from './style.ts';

export type Html = ReturnType<typeof html>;

/** All that a script adds: arrow keys in the loupe, and the slider. */
const script = `
addEventListener('keydown', (event) => {
  const way = { ArrowLeft: 'previous', ArrowRight: 'next', Escape: 'close' }[event.key];
  const link = way && document.querySelector('.frame:target [data-way=' + way + ']');
  if (!link || event.altKey || event.metaKey || (way !== 'close' && event.target.matches('input'))) return;
  event.preventDefault();
  location.replace(link.href);
});
addEventListener('input', ({ target }) => {
  if (target.type === 'range') target.closest('.frame').style.setProperty('--split', target.value + '%');
});
`;
const style = pageStyle + sheetStyle;
const hashOf = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

export function contentPolicy(images: "'self'" | "'self' file:"): string {
  return `default-src 'none'; img-src ${images}; style-src ${hashOf(style)}; script-src ${hashOf(script)}; base-uri 'none'; form-action 'self'`;
}

export interface Page {
  title: string;
  body: Html;
}

/** What the board adds around a page. A sheet on disk has none of it. */
export interface Surround {
  home: string;
  extras: Html;
}

const mark = html`<svg viewBox="0 0 24 24" aria-hidden="true"><rect x="1" y="3" width="22" height="18" rx="3" fill="currentcolor"/><path d="m7 12.5 3.5 3.5 6.5-7.5" fill="none" stroke="#e8890c" stroke-width="2.4" stroke-linecap="round" stroke-linejoin="round"/></svg>`;

/** A whole document. It needs nothing from another host, so it opens from disk as it does from the board. */
export async function document({ title, body }: Page, surround?: Surround): Promise<string> {
  const brand = surround
    ? html`<a class="brand" href="${surround.home}">${mark}Proof of Done</a>`
    : html`<span class="brand">${mark}Proof of Done</span>`;
  return String(
    await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${!surround && html`<meta http-equiv="content-security-policy" content="${contentPolicy("'self' file:")}">`}
<meta name="referrer" content="same-origin">
<title>${title} · Proof of Done</title>
<style>${raw(style)}</style>
<header class="masthead">${brand}${surround?.extras}</header>
<main>${body}</main>
<script type="module">${raw(script)}</script>
</html>`,
  );
}
