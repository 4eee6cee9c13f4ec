import { isDeepStrictEqual } from 'node:util';
import { clip } from '../../../shared/input/words.ts';
import type { StepOf } from '../../../shared/plan/step.ts';
import { textRules } from '../../../shared/plan/text-rules.ts';
import type { Scene } from '../scene.ts';
import { type Answer, siteFetch } from '../site-fetch.ts';
import { type Mismatch, mismatch } from '../stop.ts';

const ASK_EVERY_MS = 500;
/** These carry a session, which no config names as a secret. */
const credentials = /cookie|authorization|token/i;

type Expectation = StepOf<'expect_response'>;

export async function expectResponse(scene: Scene, step: Expectation): Promise<void> {
  const { stage, visit, timeout } = scene;
  const deadline = Date.now() + timeout;
  const options = { timeout: visit.state.patience, context: visit.context, stopAt: step.status };
  for (;;) {
    const answer = await siteFetch(stage.site, stage.environment, step.path, options);
    const fault = faultIn(answer, step, stage.values.redact);
    const wanted = [
      `status ${step.status ?? answer.status}`,
      ...[step.headers, step.json].flatMap((part) => (part === undefined ? [] : JSON.stringify(part))),
    ];
    scene.card = {
      title: `GET ${step.path}`,
      ok: !fault,
      ...(fault ?? {
        expected: wanted.join(', '),
        found: wanted.with(0, `status ${answer.status}`).join(', '),
      }),
    };
    if (!fault) return;
    visit.traffic.latest.refusal ||= answer.status >= 400;
    if (Date.now() >= deadline) throw mismatch(`${step.path} to answer with ${fault.expected}`, fault.found);
    await visit.nextChange(Math.min(ASK_EVERY_MS, deadline - Date.now()));
  }
}

function faultIn(
  answer: Answer,
  { status, headers = {}, json }: Expectation,
  redact: (text: string) => string,
): Mismatch | undefined {
  if (status === undefined ? answer.status >= 400 : answer.status !== status)
    return { expected: status ? `status ${status}` : 'a status below 400', found: `status ${answer.status}` };
  for (const [name, wanted] of Object.entries(headers)) {
    const value = answer.headers.get(name);
    if (value !== null && (value === wanted || textRules().contains(value, wanted))) continue;
    const shown = credentials.test(name) ? 'another value' : `${name}: ${value}`;
    return { expected: `${name}: ${wanted}`, found: value === null ? `no ${name} header` : shown };
  }
  if (json === undefined) return undefined;
  const quote = (value: unknown) => clip(redact(JSON.stringify(value) ?? 'nothing'), 160);
  let body: unknown;
  try {
    body = JSON.parse(answer.body);
  } catch {
    return { expected: 'JSON', found: quote(answer.body) };
  }
  const difference = firstDifference(json, body, '');
  if (!difference) return undefined;
  const at = difference.path && `${difference.path.replace(/^\./, '')} = `;
  return { expected: at + quote(difference.wanted), found: at + quote(difference.actual) };
}

/** An object may have more fields than are wanted, and a list more items, in any order. */
function firstDifference(
  wanted: unknown,
  actual: unknown,
  path: string,
): { path: string; wanted: unknown; actual: unknown } | undefined {
  const here = { path, wanted, actual };
  if (Array.isArray(wanted)) {
    if (!Array.isArray(actual)) return here;
    // An empty list would be a part of any list, and nobody means that.
    return (wanted.length === 0 ? actual.length === 0 : eachHasItsOwn(wanted, actual)) ? undefined : here;
  }
  if (!(wanted instanceof Object)) return isDeepStrictEqual(wanted, actual) ? undefined : here;
  if (!(actual instanceof Object) || Array.isArray(actual)) return here;
  return Object.entries(wanted)
    .map(([key, value]) =>
      firstDifference(
        value,
        Object.hasOwn(actual, key) ? Reflect.get(actual, key) : undefined,
        `${path}.${key}`,
      ),
    )
    .find(Boolean);
}

/** Gives each wanted item a different actual one, moving earlier choices aside where that helps. */
function eachHasItsOwn(wanted: unknown[], actual: unknown[]): boolean {
  const takenBy = new Map<number, unknown>();
  const place = (item: unknown, tried: Set<number>): boolean =>
    actual.some((candidate, at) => {
      if (tried.has(at) || firstDifference(item, candidate, '')) return false;
      tried.add(at);
      return (!takenBy.has(at) || place(takenBy.get(at), tried)) && takenBy.set(at, item);
    });
  return wanted.every((item) => place(item, new Set()));
}
