import sharp from 'sharp';
import { onTestFinished } from 'vitest';
import { board } from '../../functions/board/board.ts';
import { door } from '../../functions/board/door.ts';
import { listen, mounted } from '../../infra/local/listen.ts';
import { wrap } from '../../shared/function/wrapper.ts';

export const PROJECT = '/projects/library/rooms';

/** The board over a service's home, under a prefix as behind a proxy. `open` is for this machine, with no login. */
export async function startBoard({ gitlab, parts, store, blobs }, { open = false, ...settings } = {}) {
  let listener;
  const server = await listen(
    mounted({ board: (...call) => listener(...call), '': (_, response) => response.writeHead(404).end() }),
  );
  onTestFinished(server.close);
  const url = `${server.url}/board`;
  const { client_id, client_secret } = gitlab.people.application;
  const config = { ...parts.config, board: { url, oauth: open ? undefined : { client_id }, ...settings } };
  const routes = board({
    projects: config.projects,
    gitlabUrl: gitlab.url,
    store,
    blobs,
    door: door(config, { PROOF_OAUTH_SECRET: client_secret }),
  });
  listener = wrap(routes, { name: 'board', log() {}, trusts: async () => open });
  return {
    url,
    get: (path, user) =>
      fetch(url + path, {
        redirect: 'manual',
        headers: user ? { 'private-token': gitlab.people.tokenFor(user) } : {},
      }),
  };
}

/** Has the scripted runner give real pictures, in a colour for each verdict. */
export async function withPictures({ parts: { runner } }) {
  const picture = async (background) =>
    (
      await sharp({ create: { width: 320, height: 180, channels: 3, background } })
        .png()
        .toBuffer()
    ).toString('base64');
  const [green, grey, red] = await Promise.all(['green', 'grey', 'red'].map(picture));
  const { walk } = runner;
  runner.compare = async () => ({ changed: 0.25, overlay: red });
  runner.walk = async (request) => {
    const attempt = await walk(request);
    return { ...attempt, frames: [attempt.verdict === 'held' ? green : grey] };
  };
}
