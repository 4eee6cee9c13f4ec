import { BRANCHES } from '../../shared/coldstart/records.ts';
import { type Config, type Project, projectNamed } from '../../shared/config/config.ts';
import { FIX_BRANCHES } from '../../shared/fix/records.ts';
import type { ForgeEvent } from '../../shared/forge/forge.ts';
import { commandTakers, readCommand, wordsHash } from '../../shared/issue/commands.ts';
import type { Errand } from '../../shared/queue/queue.ts';
import { compassTask } from './compass.ts';

/** The work that an event asks for. The unknown routes to nothing. */
export function route(event: ForgeEvent, config: Config): Errand[] {
  const project = projectNamed(config, ...event.project);
  const [errand, task] = project ? [errandFor(event, project), compassTask(event, project)] : [];
  return [errand, task && { to: 'compass' as const, task }].filter((one) => one !== undefined);
}

function errandFor(event: ForgeEvent, { id: project, environment, coldstart }: Project): Errand | undefined {
  switch (event.kind) {
    case 'deployed':
    case 'default-branch-passed': {
      const isDeploy = event.kind === 'deployed' ? event.environment === environment : !environment;
      const { id: deploy, delivery } = event;
      return isDeploy ? { to: 'examiner', task: { about: 'deploy', project, deploy, delivery } } : undefined;
    }
    case 'branch-tested': {
      const { branch, delivery: reason } = event;
      if (coldstart && branch.startsWith(BRANCHES) && branch.length < 256)
        return { to: 'coldstart', task: { about: 'branch', project, branch, reason, turn: 0 } };
      const isFix = branch.startsWith(FIX_BRANCHES) && branch.length < 256;
      return isFix ? { to: 'guard', task: { about: 'branch', project, branch, reason, turn: 0 } } : undefined;
    }
    case 'default-branch-moved':
      return coldstart?.drift
        ? { to: 'coldstart', task: { about: 'sweep', project, reason: event.commit, turn: 0 } }
        : undefined;
    case 'merge-request-moved':
      return undefined;
    case 'issue-edited':
      return event.reworded
        ? { to: 'examiner', task: { about: 'edit', project, issue: event.issue, delivery: event.delivery } }
        : undefined;
    case 'commented':
      return routeComment(project, event, coldstart !== undefined);
  }
}

/** Who wrote it, and to whom, takes GitLab to answer, so the function that takes it asks. */
function routeComment(
  project: string,
  { thread, note, text, description }: Extract<ForgeEvent, { kind: 'commented' }>,
  hasColdStart: boolean,
): Errand | undefined {
  const command = readCommand(text);
  if (!command || commandTakers[command.name] === 'compass') return undefined;
  if (commandTakers[command.name] === 'replay')
    return { to: 'replay', task: { about: 'comment', project, thread, note, turn: 0 } };
  if (commandTakers[command.name] === 'coldstart')
    return hasColdStart && thread.on === 'merge_request'
      ? { to: 'coldstart', task: { about: 'comment', project, mergeRequest: thread.number, note, turn: 0 } }
      : undefined;
  if (thread.on !== 'issue') return undefined;
  const read = description === undefined ? undefined : wordsHash(description);
  return { to: 'examiner', task: { about: 'comment', project, issue: thread.number, note, read } };
}
