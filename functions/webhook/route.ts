import { type Config, projectNamed } from '../../shared/config/config.ts';
import type { ForgeEvent } from '../../shared/forge/forge.ts';
import { readCommand, wordsHash } from '../../shared/issue/commands.ts';
import type { Task } from '../../shared/queue/queue.ts';

/** The work that an event asks for. The unknown routes to nothing. */
export function route(event: ForgeEvent, config: Config): Task<'examiner'> | undefined {
  const { id: project, environment } = projectNamed(config, ...event.project) ?? {};
  if (!project) return undefined;
  switch (event.kind) {
    case 'deployed':
      return event.environment === environment ? { about: 'deploy', project, deploy: event.id } : undefined;
    case 'default-branch-passed':
      return environment ? undefined : { about: 'deploy', project, deploy: event.id };
    case 'issue-edited':
      return { about: 'edit', project, issue: event.issue, delivery: event.delivery };
    case 'commented': {
      // Who wrote it, and to whom, takes GitLab to answer; the examiner asks.
      if (!readCommand(event.text)) return undefined;
      const read = event.description === undefined ? undefined : wordsHash(event.description);
      return { about: 'comment', project, issue: event.issue, note: event.note, read };
    }
  }
}
