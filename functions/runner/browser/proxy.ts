import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type LookupFunction, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';

const NO_AUTHENTICATION = Buffer.from([5, 0]);
const reply = (code: number) => Buffer.from([5, code, 0, 1, 0, 0, 0, 0, 0, 0]);
const [GRANTED, REFUSED] = [reply(0), reply(2)];

/**
 * A SOCKS5 proxy for all that a page asks of hosts other than the site's. It connects to the very
 * address that it judged, so a name that resolves differently the second time gains nothing.
 */
export async function startProxy(allows: (ip: string) => boolean) {
  const clients = new Set<Socket>();

  async function serve(client: Socket): Promise<void> {
    await once(client, 'data');
    client.write(NO_AUTHENTICATION);
    // Chromium sends the request in one piece, and always names the host in text.
    const [request]: Buffer[] = await once(client, 'data');
    client.pause();
    if (request?.[1] !== 1 || request[3] !== 3) throw new Error('Not a request to connect to a name');
    const host = request.toString('latin1', 5, request.length - 2);
    const addresses = await lookup(host.replace(/^\[|\]$/g, ''), { all: true });
    if (!addresses.every(({ address }) => allows(address))) throw new Error('Not a public address');

    const judged: LookupFunction = (_host, _options, answer) => answer(null, addresses);
    const port = request.readUInt16BE(request.length - 2);
    const server = connect({ host: 'judged', port, lookup: judged, autoSelectFamily: true, noDelay: true });
    client.on('close', () => server.destroy());
    await once(server, 'connect');
    client.write(GRANTED);
    await pipeline(client, server, client).catch(() => {});
  }

  const listener = createServer({ noDelay: true }, (client) => {
    clients.add(client);
    client.on('close', () => clients.delete(client)).on('error', () => {});
    serve(client).catch(() => client.end(REFUSED));
  });
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    address: `socks5://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    close() {
      listener.close();
      for (const client of clients) client.destroy();
    },
  };
}
