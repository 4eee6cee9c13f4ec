import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';

/**
 * Stands in front of an app. A planted fault matches "METHOD /path", and either answers in the app's
 * stead (`status`, `headers`, `body`) or rewrites the app's answer (`replace`).
 */
export async function startProxy() {
  const proxy = { port: 0, fault: undefined };
  const server = createServer((request, response) => {
    const { method, url: path, headers } = request;
    const fault = proxy.fault?.request.test(`${method} ${path}`) ? proxy.fault : undefined;
    if (fault?.status) return response.writeHead(fault.status, fault.headers).end(fault.body);
    const onward = forward(
      {
        host: '127.0.0.1',
        port: proxy.port,
        method,
        path,
        headers: { ...headers, ...(fault && { 'accept-encoding': 'identity' }) },
      },
      async (answer) => {
        if (!fault) return answer.pipe(response.writeHead(answer.statusCode, answer.headers));
        const { 'content-length': _, ...kept } = answer.headers;
        response
          .writeHead(answer.statusCode, kept)
          .end(String(await buffer(answer)).replaceAll(...fault.replace));
      },
    );
    response.on('close', () => onward.destroy());
    request.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('upgrade', (request) => tunnel(request, proxy.port));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}` });
}

function tunnel({ socket, url, headers }, port) {
  const app = connect(port, '127.0.0.1').on('error', () => socket.destroy());
  app.write(
    `GET ${url} HTTP/1.1\r\n${Object.entries(headers)
      .map((pair) => `${pair.join(': ')}\r\n`)
      .join('')}\r\n`,
  );
  socket
    .on('error', () => {})
    .on('close', () => app.destroy())
    .pipe(app)
    .pipe(socket);
}
