import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { renderToString } from 'preact-render-to-string';
import { listen } from '../../infra/local/listen.ts';
import { giteaUser, startGitea } from '../apps/gitea.ts';
import { bookOf, shelfOf, style } from './catalogue.ts';
import { views } from './views.ts';

const page = (head, body) =>
  `<!doctype html><meta charset="utf-8"><title>Library</title><link rel="stylesheet" href="/style.css">${head}<body>${body}</body>`;

async function dataFor(request) {
  const [, kind, number] = /(shelves|books)\/(\d+)/.exec(request.url) ?? [];
  if (kind !== 'books') return { view: 'shelfView', values: [Number(number), shelfOf(Number(number))] };
  if (request.method === 'GET') return { view: 'bookView', values: [bookOf(Number(number))] };
  return {
    view: 'reservedView',
    values: [bookOf(Number(number)), new URLSearchParams(await text(request)).get('name')],
  };
}

/** A library's catalogue. Each check has its own shelf, book and name, so no two share a frame. */
export async function lightSite(kind, latency) {
  const [script] = buildSync({
    entryPoints: ['test/bench/single-page.ts'],
    bundle: true,
    minify: true,
    write: false,
  }).outputFiles;
  async function answer(request) {
    if (request.url === '/style.css') return ['text/css', style];
    if (request.url === '/app.js') return ['text/javascript', script.text];
    const { view, values } = await dataFor(request);
    if (request.url.startsWith('/api/')) return ['application/json', JSON.stringify({ view, values })];
    return [
      'text/html',
      kind === 'single-page'
        ? page('<script defer src="/app.js"></script>', '')
        : page('', renderToString(views[view](...values))),
    ];
  }
  const server = await listen(async (request, response) => {
    const [[type, body]] = await Promise.all([answer(request), latency && setTimeout(latency)]);
    response
      .writeHead(200, {
        'content-type': type,
        'cache-control': type.includes('css') || type.includes('script') ? 'max-age=600' : 'no-store',
      })
      .end(body);
  });
  const stepsOf = (number) => {
    const { title } = shelfOf(number)[number % 12];
    return [
      { do: 'goto', path: `/shelves/${number}` },
      { do: 'click', target: { role: 'link', name: title } },
      { do: 'expect_visible', target: { role: 'heading', name: title } },
      { do: 'fill', target: { label: 'Name' }, value: `Reader ${number}` },
      { do: 'fill', target: { label: 'Card number' }, value: String(100_000 + number) },
      { do: 'tick', target: { label: 'Remind me' } },
      { do: 'click', target: { role: 'button', name: 'Reserve' } },
      { do: 'expect_text', text: `${title} is kept for Reader ${number}.` },
    ];
  };
  return { ...server, stepsOf };
}

/** Reads only, so that both sides and every round see the same pages. */
export async function giteaSite(program) {
  const gitea = await startGitea(program);
  const repository = `/${giteaUser.name}/atlas`;
  const topics = ['rivers', 'clocks', 'gardens', 'bridges', 'maps'];
  await gitea.create('/user/repos', { name: 'atlas', auto_init: true, readme: 'Default' });
  for (const topic of topics)
    await gitea.create(`/repos${repository}/issues`, {
      title: `Add ${topic}`,
      body: `The atlas has no **${topic}** yet.`,
    });
  const stepsOf = (number) => {
    const topic = topics[number % topics.length];
    return [
      { do: 'goto', path: '/explore/repos' },
      { do: 'click', target: { role: 'link', name: 'atlas' } },
      { do: 'expect_visible', target: { role: 'link', name: 'Initial commit' } },
      { do: 'click', target: { role: 'link', name: 'Issues 5' } },
      { do: 'fill', target: { role: 'searchbox' }, value: topic },
      { do: 'click', target: { role: 'button', name: 'Search…' } },
      { do: 'click', target: { role: 'link', name: `Add ${topic}` } },
      { do: 'expect_text', text: `The atlas has no ${topic} yet.` },
    ];
  };
  return { ...gitea, stepsOf };
}
