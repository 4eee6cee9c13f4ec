import { createHash } from 'node:crypto';
import { verify } from '../../../functions/replay/verify.ts';
import { overviewOf } from '../../../shared/overview/overview.ts';
import { randomOf } from '../random.ts';
import { nameOf } from '../world/gitlab.ts';
import { PROJECT } from '../world/world.ts';
import { repeated } from './events.ts';

export async function* deadTasksAreShown(world, { all, records }) {
  for (const { text } of all('dropped')) yield text;
  const dead = all('given up');
  if (dead.length === 0) return;
  const { deadTasks } = await overviewOf(world.store, PROJECT);
  if (deadTasks.length === 0) yield 'no dead task is shown';
  const isPagerBroken = dead.some(({ body }) => body.includes('"about":"alert"'));
  for (const { to, body } of dead) {
    if (!records('dead-tasks').some((one) => one.body === body)) yield `${to} ${body} was not kept`;
    if (!isPagerBroken && !all('page').some((page) => page.body.includes(`given up.* \`${to}\``)))
      yield `${to} ${body} was given up with no alert`;
  }
}

const inOrder = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)))
    : value;

/** How a history ended, less its times and hashes, which a retry may change. */
export function outcomeOf(world, { all, rows }) {
  const { issues, mergeRequests } = world.gitlab.state;
  const lines = [
    ...[...issues, ...mergeRequests].flatMap((thread) => [
      `${nameOf(thread)} is ${thread.state} [${thread.labels}] ${thread.description}`,
      ...thread.notes.map(
        ({ body, internal }, index) => `${nameOf(thread)} note ${index} ${internal} ${body}`,
      ),
    ]),
    ...all('traffic').flatMap(({ from, to, text }) => (from === to ? [] : text)),
    `traffic is ${JSON.stringify(world.cloudRun.service.state.traffic)}`,
    // A call to the model is counted even if its answer is lost.
    ...rows
      .filter(({ kind }) => !['leases', 'spending'].includes(kind))
      .map(({ kind, body }) => `${kind} ${JSON.stringify(JSON.parse(body), inOrder)}`),
  ];
  const bare = (line) =>
    line
      .replace(/\b[0-9a-f]{8,64}\b|\d{4}-\d\d-\d\dT[\d:.]+Z|\d\d:\d\d|\d+ min\b/g, '…')
      .replace(/"footprint":{.*?}/g, '');
  // An alert may be sent twice, which is better than never.
  return [...lines.map(bare), ...new Set(all('page').map(({ body }) => bare(body)))].sort();
}

export function* differences(expected, found) {
  const left = [...expected];
  for (const line of found)
    if (left.includes(line)) left.splice(left.indexOf(line), 1);
    else yield `only after the crash: ${line}`;
  for (const line of left) yield `only with no crash: ${line}`;
}

const tamperings = {
  'a changed frame': ({ files }, { rolls, document }, random) => {
    const results = rolls.flatMap(({ entries }) => entries.flatMap(({ result }) => document(result).checks));
    const frame = random.pick(results.flatMap(({ steps }) => steps))?.frame;
    return frame && files.set(frame, Buffer.from('Retouched'));
  },
  'a changed roll': ({ files }, { rolls }, random) => {
    const name = `${random.pick(rolls).link.hash}.json`;
    return files.set(name, Buffer.from(String(files.get(name)).replace('"sealedAt":"2', '"sealedAt":"1')));
  },
  'a dropped roll': ({ database }, { rolls }, random) =>
    database
      .prepare("DELETE FROM records WHERE kind = 'links' AND body ->> 'sequence' = ?")
      .run(random.pick(rolls).sequence),
  'two rolls swapped': ({ database }, { rolls }, random) => {
    const at = random.between(1, rolls.length - 1);
    const swap =
      "UPDATE records SET body = json_set(body, '$.roll', ?, '$.hash', ?) WHERE kind = 'links' AND body ->> 'sequence' = ?";
    const put = ({ link }, { sequence }) => database.prepare(swap).run(link.roll, link.hash, sequence);
    return rolls.length > 1 && put(rolls[at], rolls[at - 1]) && put(rolls[at - 1], rolls[at]);
  },
};

/** It ends by damaging the store, so it is the last oracle to run. */
export async function* checkableHistory(world, evidence) {
  const { rolls, verdictNotes } = evidence;
  for (const [index, { link, sequence, previous }] of rolls.entries()) {
    const hash = createHash('sha256')
      .update(world.files.get(`${link.hash}.json`))
      .digest('hex');
    if (hash !== link.hash || sequence !== index + 1 || previous !== (rolls[index - 1]?.link.hash ?? null))
      yield `roll ${index + 1} doesn't follow from the one before`;
  }
  for (const id of repeated(rolls.map(({ id }) => id))) yield `${id} is in the chain twice`;
  for (const { thread, sequence, hash } of verdictNotes)
    if (rolls[sequence - 1]?.link.hash !== hash)
      yield `${nameOf(thread)} names a roll that is not in the chain`;

  yield* (await verify(world.store, world.blobs)).problems;
  const random = randomOf(world.seed, 'tampering');
  const how = random.pick(Object.keys(tamperings));
  const isDamaged = rolls.length > 0 && tamperings[how](world, evidence, random);
  if (isDamaged && (await verify(world.store, world.blobs)).ok) yield `verify missed ${how}`;
}
