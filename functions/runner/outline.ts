import { clip } from '../../shared/input/words.ts';
import type { AnswerOf, OutlineNode } from '../../shared/runner/runner.ts';
import type { World } from './browser/world.ts';
import { siteWideExcuse } from './excuses.ts';
import { maskedBoxes } from './frames/masks.ts';
import type { Stage } from './scene.ts';
import { asStop } from './stage.ts';
import { perform, sceneFor } from './steps/perform.ts';
import { settle, until } from './waiting.ts';

const MAX_NODES = 2000;

export async function outline(stage: Stage, address: string, account?: string): Promise<AnswerOf<'outline'>> {
  const { visit, values } = stage;
  const scene = sceneFor(stage);
  const line = (text: string) => clip(values.redact(text), 200);
  try {
    if (account) await perform(scene, { do: 'sign_in', account });
    await perform(scene, { do: 'goto', path: address });
    await settle(visit, { timers: 2500, requests: scene.timeout });
    const nodes = await until(visit, scene.timeout, async (top) => {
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
  } catch (error) {
    return { failure: values.redact(((await siteWideExcuse(stage)) ?? asStop(error)).message) };
  }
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
