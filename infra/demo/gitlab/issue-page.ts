import { html, raw } from 'hono/html';
import MarkdownIt from 'markdown-it';
import type { Noteable } from './state.ts';

/** GitLab hides comments, and lets an image say its width. */
function rendered(text: string) {
  const page = new MarkdownIt().render(text.replace(/^<!--.*-->$/gm, ''));
  return raw(page.replace(/>\{width=(\d+)\}/g, ' width="$1">'));
}

/** Enough of an issue's page to see a note as its readers would. */
export function issuePage({ iid, title, description, state, labels, notes }: Noteable) {
  return html`<!doctype html>
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>#${iid} ${title}</title>
<style>
  body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; color: #28272d }
  article { margin: 1rem 0; padding: .25rem 1rem; border: 1px solid #dcdcde; border-radius: .5rem }
  code, mark { padding: .1em .35em; border-radius: .25rem; background: #ececef; font-size: .9em }
  blockquote { margin: 0; padding-left: 1rem; border-left: 4px solid #dcdcde }
  img { max-width: 100%; border: 1px solid #dcdcde }
  th, td { padding: .2rem .6rem; border-bottom: 1px solid #dcdcde; text-align: left }
  small { color: #626168 }
</style>
<small>A stand-in for GitLab</small>
<h1>${title} <small>#${iid}</small></h1>
<p>${[{ opened: 'Open', closed: 'Closed', merged: 'Merged' }[state], ...labels].map((label) => html`<mark>${label}</mark> `)}</p>
${rendered(description)}
${notes.map(({ author, body, system }) => (system ? html`<p><small>@${author.username} ${body} this</small></p>` : html`<article><p><b>@${author.username}</b></p>${rendered(body)}</article>`))}`;
}
