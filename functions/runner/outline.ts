import { clip } from '../../shared/input/words.ts';
import type { AnswerOf, Outline, OutlineNode } from '../../shared/runner/runner.ts';
import type { World } from './browser/world.ts';
import { siteWideExcuse } from './excuses.ts';
import { maskedBoxes } from './frames/masks.ts';
import type { Stage } from './scene.ts';
import { asStop } from './stage.ts';
import { perform, sceneFor } from './steps/perform.ts';
import { settle, until } from './waiting.ts';

const MAX_NODES = 2000;

export async function outline(stage: Stage, address: string, account?: string): Promise<AnswerOf<'outline'>> {
  const scene = sceneFor(stage);
  try {
    if (account) await perform(scene, { do: 'sign_in', account });
    await perform(scene, { do: 'goto', path: address });
    return await outlineOfPage(stage);
  } catch (error) {
    return { failure: stage.values.redact(((await siteWideExcuse(stage)) ?? asStop(error)).message) };
  }
}

export async function outlineOfPage(stage: Stage): Promise<Outline> {
  const { visit, values } = stage;
  const { timeout } = sceneFor(stage);
  const line = (text: string) => clip(values.redact(text), 200);
  await settle(visit, { timers: 2500, requests: timeout });
  const nodes = await until(visit, timeout, async (top) => {
    await maskedBoxes(stage, top);
    return nodesOf(top, 0);
  });
  const { page } = visit.tab();
  return {
    url: line(page.url()),
    title: line(await visit.patiently(page.title())),
    nodes: nodes
      .slice(0, MAX_NODES)
      .map((node) => ({ ...node, name: line(node.name), details: node.details.map(line) })),
  };
}

async function nodesOf(world: World, depth: number): Promise<OutlineNode[]> {
  const expanded = (await world.ask('outline')).map(async ({ node, number }) => {
    const own = { ...node, depth: depth + node.depth };
    return node.role === 'frame'
      ? [own, ...(await nodesOf(await world.enter(number), own.depth + 1))]
      : [own];
  });
  return (await Promise.all(expanded)).flat();
}
