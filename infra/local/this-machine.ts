import type { RequestListener } from 'node:http';

/** For a board with no login. A web page whose own name has been pointed at loopback must not get to read it. */
export function forThisMachine(listener: RequestListener): RequestListener {
  return (request, response) => {
    if (/^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i.test(request.headers.host ?? ''))
      listener(request, response);
    else response.writeHead(421).end('The board opens at localhost only');
  };
}
