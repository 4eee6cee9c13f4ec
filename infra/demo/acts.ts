import { short } from '../../shared/roll/verdict.ts';
import type { Payload } from './gitlab/hooks.ts';
import type { DemoScene } from './scene.ts';

export type Tell = (who: string, what: string) => void;

/** Something that the team does. All that follows from it is the product's own work. */
export interface Act {
  title: string;
  play(scene: DemoScene, tell: Tell): Promise<void>;
}

async function announce({ gitlab, run }: DemoScene, tell: Tell, webhook: Payload): Promise<void> {
  tell(
    'GitLab',
    `${short(gitlab.state.repository.head)} is deployed as ${run.latestReady()}, and the webhook is sent`,
  );
  await gitlab.send(webhook);
}

async function editTicket(
  scene: DemoScene,
  tell: Tell,
  title: string,
  [from, to]: [string, string],
): Promise<void> {
  const { repository } = scene.gitlab.state;
  const path = 'app/ticket.html';
  const text = repository.filesAt(repository.head)[path] ?? '';
  const { iid } = scene.gitlab.merge({ title, edits: { [path]: text.replace(from, to) } });
  tell('GitLab', `!${iid} "${title}" is merged`);
  await announce(scene, tell, await scene.deploy());
}

export const acts: Act[] = [
  {
    title: 'Three issues ship',
    async play(scene, tell) {
      tell('GitLab', 'three merge requests are merged, which closes their issues unproven');
      await announce(scene, tell, await scene.ship());
    },
  },
  {
    title: 'A later deploy breaks a proven feature',
    play: (scene, tell) => editTicket(scene, tell, 'Tidy the ticket template', ['{{name}}', '{{reader}}']),
  },
  {
    title: 'The fix ships while traffic is pinned',
    play: (scene, tell) =>
      editTicket(scene, tell, 'Put the name back on the ticket', ['{{reader}}', '{{name}}']),
  },
];
