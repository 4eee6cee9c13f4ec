import { FIX_LABEL } from '../../shared/fix/records.ts';
import { short } from '../../shared/roll/verdict.ts';
import type { Payload } from './gitlab/hooks.ts';
import { laterIssue } from './issues.ts';
import type { DemoScene } from './scene.ts';

export type Tell = (who: string, what: string) => void;

interface Stage extends DemoScene {
  tell: Tell;
  /** Resolves when the functions have nothing left to do. */
  quiet(): Promise<void>;
}

/** Something that the team or its pipeline does. All that follows from it is the product's own work. */
export interface Act {
  title: string;
  play(stage: Stage): Promise<void>;
}

async function announce({ gitlab, run, tell }: Stage, webhook: Payload): Promise<void> {
  tell(
    'GitLab',
    `${short(gitlab.state.repository.head)} is deployed as ${run.latestReady()}, and the webhook is sent`,
  );
  await gitlab.send(webhook);
}

async function mergeAndDeploy(
  stage: Stage,
  change: Parameters<DemoScene['gitlab']['merge']>[0],
): Promise<void> {
  stage.tell('GitLab', `!${stage.gitlab.merge(change).iid} "${change.title}" is merged`);
  await announce(stage, await stage.deploy());
}

function editTicket(stage: Stage, title: string, from: string, to: string): Promise<void> {
  const { repository } = stage.gitlab.state;
  const text = repository.filesAt(repository.head)['app/ticket.html'] ?? '';
  return mergeAndDeploy(stage, { title, edits: { 'app/ticket.html': text.replace(from, to) } });
}

export const acts: Act[] = [
  {
    title: 'Three issues ship',
    async play(stage) {
      stage.tell('GitLab', 'three merge requests are merged, which closes their issues unproven');
      await announce(stage, await stage.ship());
    },
  },
  {
    title: 'The fix for the calendar passes its pipeline',
    async play(stage) {
      const { gitlab, tell } = stage;
      const fix = gitlab.state.mergeRequests.find(({ labels }) => labels.includes(FIX_LABEL));
      if (!fix) return tell('GitLab', 'the model proposed no fix, so there is nothing to test');
      tell('GitLab', `the pipeline of !${fix.iid} passes, and its scan finds nothing`);
      await gitlab.send(gitlab.test(fix));
      await stage.quiet();
      if (fix.state === 'merged') await announce(stage, await stage.deploy());
    },
  },
  {
    title: 'A later deploy breaks a proven feature',
    play: (stage) => editTicket(stage, 'Tidy the ticket template', '{{name}}', '{{reader}}'),
  },
  {
    title: 'A person’s fix ships while traffic is pinned',
    play: (stage) => editTicket(stage, 'Put the name back on the ticket', '{{reader}}', '{{name}}'),
  },
  {
    title: 'An issue in prose ships, and its fix would touch the pipeline',
    play(stage) {
      const { title, description, edits } = laterIssue;
      const { iid } = stage.gitlab.openIssue(title, description);
      return mergeAndDeploy(stage, { title, description: `Closes #${iid}`, edits });
    },
  },
];
