import { listen } from '../../infra/local/listen.ts';

/**
 * A loopback site. A route is a page's body, or a function of the request and the response; a function
 * that returns text has that sent as a page. "*" takes every other path.
 */
export async function startSite(routes) {
  const requests = [];
  const server = await listen(async (request, response) => {
    const url = new URL(request.url, 'http://site');
    requests.push({ path: url.pathname, url: request.url, method: request.method, headers: request.headers });
    const route = routes[url.pathname] ?? routes['*'];
    if (route === undefined) return void response.writeHead(404).end('No such page');
    const body = typeof route === 'function' ? await route(request, response, url) : route;
    if (typeof body !== 'string') return;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(
      `<!doctype html><meta name="viewport" content="width=device-width"><title>Test</title>${body}`,
    );
  });
  return { ...server, requests, hits: (path) => requests.filter((one) => one.path === path).length };
}

export const send =
  (type, body, headers = {}, status = 200) =>
  (_, response) => {
    response.writeHead(status, { 'content-type': type, ...headers }).end(body);
  };
export const plain = (text, status = 200) => send('text/plain; charset=utf-8', text, {}, status);
export const attachment = (name, body, type = 'application/octet-stream') =>
  send(type, body, { 'content-disposition': `attachment; filename="${name}"` });
export const redirect = (location, headers = {}) => send('text/plain', '', { location, ...headers }, 302);
export const never = () => {};
export const drop = (request) => void request.socket.destroy();

export const after =
  (ms, route) =>
  async (...call) => {
    await new Promise((resolve) => setTimeout(resolve, ms));
    return typeof route === 'function' ? route(...call) : route;
  };

/** Answers with each route in turn, and with the last from then on. */
export const inTurn =
  (...routes) =>
  (...call) => {
    const route = routes.length > 1 ? routes.shift() : routes[0];
    return typeof route === 'function' ? route(...call) : route;
  };
