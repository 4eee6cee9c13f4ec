import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { short } from '../../../shared/roll/verdict.ts';
import { narrator } from '../../demo/narration.ts';
import { type DemoScene, setScene } from '../../demo/scene.ts';
import { homePaths } from '../../local/home.ts';
import { serve } from '../../local/serve.ts';
import type { Invocation } from '../options.ts';
import { DEFAULT_HOME } from '../project.ts';
import { exitStatus, interruption, type Line, type Outcome, printLines, say } from '../terminal.ts';

const GIVE_UP_MS = 120_000;

export default async function demo({
  once,
  json,
  home: parent = DEFAULT_HOME,
}: Invocation): Promise<Outcome> {
  const start = Date.now();
  const tell = (who: string, what: string) =>
    say([
      ['dim', `${((Date.now() - start) / 1000).toFixed(1).padStart(5)} s  `],
      ['bold', who.padEnd(10)],
      what,
    ]);
  // A home of its own each time, so that it can't mix with real rolls or with the last demo's.
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const home = mkdtempSync(join(homePaths(parent).root, 'demo-'));

  const scene = await setScene();
  const { gitlab, app, config, secrets } = scene;
  const serving = await serve({
    config,
    environment: { ...process.env, ...secrets },
    home,
    log: narrator(tell),
  });
  await serving.swept;
  say([['bold', 'Proof of Done'], ': does what shipped work in production?'], '');
  const webhook = scene.ship(serving.webhookUrl);
  tell('GitLab', 'three merge requests are merged, which closes their issues unproven');
  tell('GitLab', `${short(gitlab.state.repository.head)} is deployed to ${app.url}, and the webhook is sent`);
  await gitlab.send(webhook);
  while (serving.unfinished() > 0 && Date.now() - start < GIVE_UP_MS) await setTimeout(50);

  const issues = issuesOf(scene);
  const status = issues.every(({ notes }) => notes.length > 0) ? exitStatus.fine : exitStatus.undecided;
  if (!json) printLines(issues.flatMap(issueLines));
  say('', `Check the chain and every frame with: proof verify --home ${home}`);
  if (!once) {
    say('The app, the issues and their sheets stay up at the addresses above. Ctrl-C ends the demo.');
    await interruption();
  }
  await serving.stop();
  return { status, json: { home, issues }, lines: [] };
}

function issuesOf({ gitlab, issues }: DemoScene) {
  return issues.map((issue) => {
    const { iid, title, state, labels } = issue;
    return {
      iid,
      title,
      state,
      labels,
      url: gitlab.addressOf(issue),
      notes: gitlab.botNotes(issue).map(({ body }) => body),
    };
  });
}

function issueLines({ iid, title, state, labels, url, notes }: ReturnType<typeof issuesOf>[number]): Line[] {
  const note = notes
    .join('\n')
    .replace(/^<!--.*/gm, '')
    .replace(/!\[([^\]]*)\]\(\S*\)\{width=\d+\}/g, '[$1]')
    .replace(/\[([^\]]*)\]\((\S*)\) · /g, '$1: $2\n')
    .replaceAll('**', '');
  return [
    '',
    [
      ['bold', `#${iid} ${title}`],
      `  ${state === 'closed' ? 'closed' : 'open'}, ${labels.join(', ') || 'no verdict'}`,
    ],
    [['dim', url]],
    ...note
      .split('\n')
      .filter(Boolean)
      .map((line): Line => [['dim', '│ '], line]),
  ];
}
