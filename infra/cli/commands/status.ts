import { readCommit } from '../../../functions/runner/version.ts';
import type { Project } from '../../../shared/config/config.ts';
import { messageOf } from '../../../shared/input/problem.ts';
import { savedPlans } from '../../../shared/issue/records.ts';
import { Markdown } from '../../../shared/note/markdown.ts';
import { plainText } from '../../../shared/note/render.ts';
import { overviewOf } from '../../../shared/overview/overview.ts';
import { sortPlans } from '../../../shared/roll/light-table.ts';
import { nextNight } from '../../../shared/roll/nights.ts';
import { standings } from '../../../shared/roll/records.ts';
import { readRoll } from '../../../shared/roll/roll.ts';
import { tallyOf } from '../../../shared/roll/verdict.ts';
import { table } from '../../../shared/store/table.ts';
import { connectCloudRun } from '../../../shared/traffic/connect.ts';
import type { Home } from '../../local/home.ts';
import { homeToRead, projectsIn } from '../history.ts';
import type { Invocation } from '../options.ts';
import { configOf, projectsMeant } from '../project.ts';
import { type Status, statusLines } from '../status-report.ts';
import { exitStatus, type Outcome } from '../terminal.ts';

export default async function status(invocation: Invocation): Promise<Outcome> {
  const config = configOf(invocation);
  const home = homeToRead(invocation);
  const meant = config
    ? projectsMeant(config, invocation).map((project) => ({ id: project.id, project }))
    : (await projectsIn(home, invocation)).map((id) => ({ id, project: undefined }));
  const projects = await Promise.all(meant.map(({ id, project }) => statusOf(home, id, project)));
  return {
    status: exitStatus.fine,
    json: { projects },
    lines:
      projects.length > 0
        ? projects.flatMap(statusLines)
        : [`There is no config, and no roll in ${home.paths.root}.`],
  };
}

async function statusOf({ store, blobs }: Home, id: string, project: Project | undefined): Promise<Status> {
  const time = (at: number) => new Date(at).toISOString();
  const [{ deploy, pin, pause, link, deadTasks, alerts }, live, traffic] = await Promise.all([
    overviewOf(store, id),
    project && readCommit(project, process.env),
    project &&
      connectCloudRun(process.env)(project)
        ?.read()
        .then(
          ({ serving, newest }) => ({ serving, newest }),
          (error) => ({ error: messageOf(error) }),
        ),
  ]);
  const known = await table(store, standings).all(id);
  const plans = sortPlans(await table(store, savedPlans).all(id), known);
  const files = known.filter(({ last }) => last.issue === undefined);
  const roll = link && (await readRoll(blobs, link.hash));
  const sources = (issues: { source: string }[], verdict?: string) =>
    [...issues, ...files.map(({ last }) => last).filter((last) => last.verdict === verdict)].map(
      ({ source }) => source,
    );
  return {
    id,
    live: live ? { commit: live.commit ?? null, said: live.said } : null,
    deployed: deploy ? { commit: deploy.commit, at: time(deploy.finishedAt) } : null,
    traffic: traffic ?? null,
    pinned: pin
      ? { ...pin.to, from: pin.from.commit, since: time(pin.at), undo: `@${pin.bot} rollback undo` }
      : null,
    paused: pause ? { by: pause.by, until: pause.until === null ? null : time(pause.until) } : null,
    last_roll: roll
      ? { id: roll.id, hash: roll.hash, at: roll.sealedAt, verdicts: tallyOf(roll.entries) }
      : null,
    next_night: project ? nextNight(Date.now(), project.time_zone) : null,
    proven:
      plans.proven.length + files.filter(({ proven, last }) => proven && last.verdict === 'held').length,
    pending: sources(plans.pending),
    failed: sources(plans.failed, 'failed'),
    needs_person: sources(plans.needsPerson, 'needs_person'),
    stuck: deadTasks.map(({ worker, body, error, at }) => ({ function: worker, task: body, error, at })),
    alerts: alerts.map(({ at, text, sent = false }) => ({
      at: time(at),
      text: plainText(new Markdown(text)),
      sent,
    })),
  };
}
