import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { adviserOf } from '../../../shared/model/adviser.ts';
import { acts, type Tell } from '../../demo/acts.ts';
import { writeFederationFiles } from '../../demo/google/federation.ts';
import { narrator } from '../../demo/narration.ts';
import { setScene } from '../../demo/scene.ts';
import { newNotes, viewsOf } from '../../demo/threads.ts';
import { homePaths } from '../../local/home.ts';
import { serve } from '../../local/serve.ts';
import type { Invocation } from '../options.ts';
import { configOf, DEFAULT_HOME } from '../project.ts';
import { exitStatus, interruption, type Outcome, printLines, say } from '../terminal.ts';

const GIVE_UP_MS = 120_000;
const GIVE_UP_ON_MODEL_MS = 900_000;

export default async function demo(invocation: Invocation): Promise<Outcome> {
  const { once, json, home: parent = DEFAULT_HOME } = invocation;
  const model = configOf(invocation)?.model;
  const start = Date.now();
  const tell: Tell = (who, what) =>
    say([
      ['dim', `${((Date.now() - start) / 1000).toFixed(1).padStart(5)} s  `],
      ['bold', who.padEnd(10)],
      what,
    ]);
  // A home of its own each time, so that it can't mix with real rolls or with the last demo's.
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const home = mkdtempSync(join(homePaths(parent).root, 'demo-'));

  const scene = await setScene();
  const environment = {
    ...process.env,
    ...scene.secrets,
    PROOF_RUN_ENDPOINT: scene.google.url,
    GOOGLE_APPLICATION_CREDENTIALS: writeFederationFiles(home, scene.google.url),
  };
  const serving = await serve({
    config: scene.config,
    environment,
    home,
    log: narrator(tell),
    // A configured model keeps the identity that the stand-in for Cloud Run has taken over.
    adviser: model && adviserOf({ ...scene.config, model }, process.env),
  });
  scene.hookUp(serving.webhookUrl);
  await serving.swept;
  say(
    [['bold', 'Proof of Done'], ': does what shipped work in production?'],
    `The browser and the functions are real. GitLab, Cloud Run and the pager are stand-ins. The app is at ${scene.run.url}`,
    model
      ? `The model is ${model.name}.`
      : 'No model is configured, so a stand-in serves recorded, model-written replies.',
  );

  async function quiet(): Promise<void> {
    const deadline = Date.now() + (model ? GIVE_UP_ON_MODEL_MS : GIVE_UP_MS);
    while (serving.unfinished() > 0 && Date.now() < deadline) await setTimeout(20);
  }
  const threads = () => [...viewsOf(scene, 'mergeRequests'), ...viewsOf(scene, 'issues')];
  const played = [];
  for (const [index, { title, play }] of acts.entries()) {
    const before = threads();
    say('', [['bold', `${index + 1}. ${title}`]]);
    await play({ ...scene, tell, quiet });
    await quiet();
    if (!json) printLines(newNotes(threads(), before));
    played.push({
      title,
      serving: scene.run.revisionAt(scene.run.url)?.name,
      issues: viewsOf(scene, 'issues'),
    });
    if (serving.unfinished() > 0) break;
  }

  const issues = viewsOf(scene, 'issues');
  const isDone = serving.unfinished() === 0 && issues.every(({ notes }) => notes.length > 0);
  say('', `Check the chain and every frame with: proof verify --home ${home}`);
  if (!once) {
    say(`The board is at ${serving.boardUrl}. It, the app and the issues stay up until Ctrl-C.`);
    await interruption();
  }
  await serving.stop();
  return {
    status: isDone ? exitStatus.fine : exitStatus.undecided,
    json: {
      home,
      issues,
      merge_requests: viewsOf(scene, 'mergeRequests'),
      acts: played,
      alerts: scene.pager.pages,
    },
    lines: [],
  };
}
