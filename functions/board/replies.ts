import { html } from 'hono/html';
import { type Call, json, type Reply } from '../../shared/function/wrapper.ts';
import { contentPolicy, document, type Page } from '../../shared/sheet/page.ts';
import { lead } from '../../shared/sheet/parts.ts';
import { projectPath } from '../../shared/sheet/paths.ts';
import type { Caller } from './door.ts';
import type { Shown } from './visit.ts';

const tabs = [
  ['Overview', undefined],
  ['Light table', 'light-table'],
  ['Chain', 'chain'],
  ['Cold Start', 'cold-start'],
] as const;

export interface Request {
  call: Call;
  caller: Caller;
  canSignIn: boolean;
}

export function linker({ url }: Call): (path: string) => string {
  const up = '../'.repeat(url.pathname.split('/').length - 2) || './';
  return (path) => up + path.slice(1);
}

function wantsJson({ url, headers }: Call): boolean {
  return url.searchParams.get('format') === 'json' || /^application\/json/.test(headers.accept ?? '');
}

/** On every answer, frames and JSON too. */
export function guarded(reply: Reply): Reply {
  const headers = {
    'content-security-policy': `${contentPolicy("'self'")}; frame-ancestors 'none'`,
    'cache-control': 'private, no-store',
    'referrer-policy': 'same-origin',
    'x-robots-tag': 'noindex',
  };
  return { ...reply, headers: { ...headers, ...reply.headers } };
}

const signInLink = (call: Call) =>
  `${linker(call)('/sign-in')}?${new URLSearchParams({ next: call.url.pathname + call.url.search })}`;

async function asHtml(
  { call, caller, canSignIn }: Request,
  page: Page,
  status: number,
  project?: string,
): Promise<Reply> {
  const to = linker(call);
  const here = call.url.pathname === '/' && project ? projectPath(project) : call.url.pathname;
  const nav =
    project &&
    html`<nav aria-label="${project}">${tabs.map(([name, tab]) => {
      const path = projectPath(project, tab);
      return html`<a href="${to(path)}" ${path === here ? html`aria-current="page"` : ''}>${name}</a>`;
    })}</nav>`;
  const who = caller.username
    ? html`<form class="who" method="post" action="${to('/sign-out')}">${caller.username} · <button>Sign out</button></form>`
    : canSignIn &&
      !caller.isKnown &&
      status === 200 &&
      html`<a class="who" href="${signInLink(call)}">Sign in</a>`;
  const body = await document(page, { home: to('/'), extras: html`${nav}${who}` });
  return { status, headers: { 'content-type': 'text/html; charset=utf-8' }, body };
}

export async function show(request: Request, { data, ...page }: Shown, project?: string): Promise<Reply> {
  return wantsJson(request.call) ? json(data) : asHtml(request, page, 200, project);
}

const refusals = {
  401: ['This board is private', 'It shows you what GitLab does, so it has to know who you are.'],
  404: ['Nothing is here', 'There is no such page, or it is not one that GitLab lets you see.'],
  502: ["GitLab can't be asked", 'It says who may see this page. Try again in a moment.'],
} as const;

export async function refuse(request: Request, status: keyof typeof refusals): Promise<Reply> {
  const [title, why] = refusals[status];
  if (wantsJson(request.call)) return json({ error: `${title}. ${why}` }, status);
  const way = request.canSignIn
    ? html`<a class="button" href="${request.call.url.pathname === '/signed-in' ? linker(request.call)('/sign-in') : signInLink(request.call)}">Sign in with GitLab</a>`
    : html`Signing in is not set up: that takes <code>board.oauth</code> in proof.yml.`;
  return asHtml(
    request,
    { title, body: html`${lead('The board', title, why)}${status === 401 && html`<p>${way}</p>`}` },
    status,
  );
}
