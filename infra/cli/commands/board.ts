import { board as boardRoutes } from '../../../functions/board/board.ts';
import { door } from '../../../functions/board/door.ts';
import { wrap } from '../../../shared/function/wrapper.ts';
import { listen } from '../../local/listen.ts';
import { forThisMachine } from '../../local/this-machine.ts';
import { homeToRead, projectsIn } from '../history.ts';
import { type Invocation, wholeNumber } from '../options.ts';
import { configOf } from '../project.ts';
import { exitStatus, interruption, type Outcome, say } from '../terminal.ts';

/** The board for a home, with no GitLab and no login. */
export default async function board(invocation: Invocation): Promise<Outcome> {
  const config = configOf(invocation);
  const home = homeToRead(invocation);
  const projects = (await projectsIn(home, invocation)).map((id) => ({
    id,
    time_zone: config?.projects.find((project) => project.id === id)?.time_zone ?? 'UTC',
  }));
  const routes = boardRoutes({ ...home, projects, door: door({}, {}) });
  const listener = wrap(routes, {
    name: 'board',
    trusts: async () => true,
    log: (_, message, fields) => say(`${message}: ${fields?.error}`),
  });
  const { url } = await listen(
    forThisMachine(listener),
    wholeNumber('--port', invocation.port, 0, 65_535) ?? 8081,
  );
  say(`The board for ${home.paths.root} is at ${url}. Ctrl-C ends it.`);
  return { status: exitStatus.fine, json: { stopped: await interruption() }, lines: [] };
}
