import { readCommit } from '../../../functions/runner/version.ts';
import { type Config, type Project, projectNamed } from '../../../shared/config/config.ts';
import { BadInput, messageOf } from '../../../shared/input/problem.ts';
import { type StoredStatus, storedStatus } from '../../../shared/overview/status.ts';
import { connectCloudRun } from '../../../shared/traffic/connect.ts';
import { historyOf, homeToRead, projectsIn } from '../history.ts';
import type { Invocation } from '../options.ts';
import { configOf, DEFAULT_HOME, projectsMeant } from '../project.ts';
import { type Status, statusLines } from '../status-report.ts';
import { exitStatus, type Outcome } from '../terminal.ts';

export default async function status(invocation: Invocation): Promise<Outcome> {
  const config = configOf(invocation);
  const { board, home = DEFAULT_HOME } = invocation;
  const stored = await (board ? fromBoard(board, invocation) : fromHome(config, invocation));
  const projects = await Promise.all(
    stored.map((one) => withLive(one, config && projectNamed(config, one.id))),
  );
  const mayBeElsewhere = !board && projects.every(({ last_roll }) => !last_roll);
  return {
    status: exitStatus.fine,
    json: { projects },
    lines: [
      ...projects.flatMap(statusLines),
      ...(mayBeElsewhere
        ? [`There is no roll in ${home}. For a service that runs elsewhere, add --board URL.`]
        : []),
    ],
  };
}

async function fromHome(config: Config | undefined, invocation: Invocation): Promise<StoredStatus[]> {
  const home = homeToRead(invocation);
  return Promise.all(
    config
      ? projectsMeant(config, invocation).map(async ({ id, time_zone }) => ({
          ...(await storedStatus(
            home,
            await historyOf(home, config, { ...invocation, project: id }),
            time_zone,
          )),
          id,
        }))
      : (await projectsIn(home, invocation)).map((id) => storedStatus(home, id, undefined)),
  );
}

async function fromBoard(board: string, { project }: Invocation): Promise<StoredStatus[]> {
  const all = await (await import('../board-status.ts')).statusesAt(board);
  const meant = all.filter(({ id }) => id.toLowerCase() === (project ?? id).toLowerCase());
  if (meant.length > 0) return meant;
  throw new BadInput(
    `The token's owner is not a Reporter or above of ${project ?? 'any project'} on that board`,
  );
}

/** Adds what the site and Cloud Run say now, which takes the config. */
async function withLive({ id, ...stored }: StoredStatus, project: Project | undefined): Promise<Status> {
  const [live, traffic] = await Promise.all([
    project && readCommit(project, process.env),
    project &&
      connectCloudRun(process.env)(project)
        ?.read()
        .then(
          ({ serving, newest }) => ({ serving, newest }),
          (error) => ({ error: messageOf(error) }),
        ),
  ]);
  return {
    id,
    live: live ? { commit: live.commit ?? null, said: live.said } : null,
    traffic: traffic ?? null,
    ...stored,
  };
}
