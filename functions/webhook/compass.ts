import { type Project, wakesCompass } from '../../shared/config/config.ts';
import type { ForgeEvent } from '../../shared/forge/forge.ts';
import { commandTakers, readCommand } from '../../shared/issue/commands.ts';
import type { Task } from '../../shared/queue/queue.ts';

/** What an event asks of Compass. Anything that the config doesn't list is skipped. */
export function compassTask(event: ForgeEvent, settings: Project): Task<'compass'> | undefined {
  const common = { project: settings.id, turn: 0 };
  const isOn = (name: Parameters<typeof wakesCompass>[1]) => wakesCompass(settings, name);
  switch (event.kind) {
    case 'commented': {
      const command = settings.compass && readCommand(event.text);
      const isOurs = command && commandTakers[command.name] === 'compass';
      return isOurs ? { ...common, about: 'comment', thread: event.thread, note: event.note } : undefined;
    }
    case 'merge-request-moved':
      return isOn('merge_request') || isOn('conflict')
        ? { ...common, about: 'push', mergeRequest: event.mergeRequest, reason: event.delivery }
        : undefined;
    case 'branch-tested': {
      const { branch, mergeRequest, delivery: reason } = event;
      return isOn('failed_pipeline') && branch.length < 256
        ? { ...common, about: 'pipeline', branch, mergeRequest, reason }
        : undefined;
    }
    case 'default-branch-moved':
      return isOn('conflict') ? { ...common, about: 'sweep', reason: event.commit } : undefined;
    case 'issue-edited':
      return event.assigned && isOn('assignment')
        ? { ...common, about: 'assignment', issue: event.issue, reason: event.delivery }
        : undefined;
    default:
      return undefined;
  }
}
