import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { BadInput, messageOf } from '../../shared/input/problem.ts';

export interface Listening {
  url: string;
  close(): Promise<void>;
}

/** Port 0 takes any that is free. */
export async function listen(listener: RequestListener, port = 0, host = '127.0.0.1'): Promise<Listening> {
  const server = createServer(listener);
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new BadInput(`Can't listen on ${host}:${port}: ${messageOf(error)}`);
  });
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
    },
  };
}

/** Hands /NAME/rest to the listener of that name as /rest, and all else to the one named "". */
export function mounted(
  listeners: Record<string, RequestListener> & { '': RequestListener },
): RequestListener {
  const named = new Map(Object.entries(listeners));
  return (request, response) => {
    const [, name = '', rest = ''] = /^\/(\w+)(?:\/|(?=\?)|$)(.*)/.exec(request.url ?? '') ?? [];
    const listener = name ? named.get(name) : undefined;
    // A page's links are relative, so its folder has to end in a slash.
    if (listener && request.method === 'GET' && request.url === `/${name}`)
      return void response.writeHead(308, { location: `${name}/` }).end();
    if (listener) request.url = `/${rest}`;
    (listener ?? listeners[''])(request, response);
  };
}
