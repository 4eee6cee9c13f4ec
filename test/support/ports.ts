import { listen } from '../../infra/local/listen.ts';

/** A loopback port on which nothing listens. */
export async function freePort() {
  const server = await listen(() => {});
  await server.close();
  return Number(new URL(server.url).port);
}
