import * as z from 'zod';
import { type Site, surroundingsOf } from '../../../shared/config/config.ts';
import { pathText } from '../../../shared/input/problem.ts';
import { clip } from '../../../shared/input/words.ts';
import { converse } from '../../../shared/model/conversation.ts';
import type { Model } from '../../../shared/model/model.ts';
import { accountsOf, type Check, type WalkedCheck } from '../../../shared/plan/plan.ts';
import { reviewCheck } from '../../../shared/plan/review-plan.ts';
import { type Review, reviewSteps } from '../../../shared/plan/review-steps.ts';
import type { Step } from '../../../shared/plan/step.ts';
import { outlineLine } from '../../../shared/runner/outline-text.ts';
import type { Attempt } from '../../../shared/runner/runner.ts';
import type { Walk } from '../../../shared/runner/sessions.ts';
import { isAssertion } from './expectations.ts';
import { DRAFTING, MAX_LOOKS, MAX_STEPS } from './instructions.ts';
import { type Brief, flawsOf, trespasses, weakened, withoutActions } from './scrutiny.ts';

const MAX_ANSWERS = MAX_LOOKS + 4;
const MAX_OUTLINE = 12_000;

const written = z.array(z.unknown()).max(MAX_STEPS);
const answerSchema = z.union([
  z.object({ cannot: z.string().trim().min(1) }),
  z.object({ steps: written, cleanup: written.nullish(), viewport: z.unknown().optional() }),
  z.object({ look: written.min(1) }),
]);

/** The site could not be looked at, which says nothing about the criterion. */
export class Unseen extends Error {}

export interface Studio {
  site: Site;
  model: Model;
  walk: Walk;
  /** Set once the model has been shown a page that not every visitor can see. */
  sawPrivatePage: boolean;
}

/** Has the model write one criterion's check. Throws ModelGaveUp or Unseen when there is none to be had. */
export async function draftCheck(studio: Studio, brief: Brief): Promise<Check> {
  const { site, model } = studio;
  const { criterion } = brief;
  const conversation = converse(model, DRAFTING, MAX_ANSWERS);
  const front = await visit(studio, { criterion, steps: [{ do: 'goto', path: '/' }] });
  let answer = await conversation.ask(
    {
      criterion,
      issue: brief.context,
      accounts: Object.keys(site.accounts),
      time_zone: site.time_zone,
      ...pageOf(front),
    },
    answerSchema,
  );
  let looks = 0;
  let rehearsed: { check: WalkedCheck; lost?: Step } | undefined;

  while (!('cannot' in answer)) {
    const review: Review = { problems: [], warnings: [] };
    const problems = () =>
      [...review.problems, ...review.warnings].map(({ path, message }) => `${pathText(path)}: ${message}`);

    if ('look' in answer) {
      const steps = plain(reviewSteps(answer.look, ['look'], surroundingsOf(site), review)).filter(
        (step) => !isAssertion(step),
      );
      const refusals = [
        ...problems(),
        ...trespasses(steps, brief),
        ...(++looks > MAX_LOOKS ? ['no look is left'] : []),
      ];
      answer = await (refusals.length > 0
        ? conversation.reject(refusals, answerSchema)
        : conversation.ask(pageOf(await visit(studio, { criterion, steps })), answerSchema));
      continue;
    }

    const proposed = {
      criterion,
      steps: answer.steps,
      cleanup: answer.cleanup ?? undefined,
      viewport: answer.viewport ?? undefined,
    };
    const reviewed = reviewCheck(proposed, [], surroundingsOf(site), review);
    const check =
      reviewed && 'steps' in reviewed && problems().length === 0 ? plainCheck(reviewed) : undefined;
    // The model stands by its targets, so it is production that lacks them.
    if (check && rehearsed?.lost && JSON.stringify(check) === JSON.stringify(rehearsed.check)) return check;
    const flaws = check
      ? [...flawsOf(check, brief), ...weakened(rehearsed?.check.steps ?? [], check.steps, rehearsed?.lost)]
      : problems();
    if (check && flaws.length === 0 && (await holdsAnyway(studio, check)))
      flaws.push('its assertions hold before its actions, so it proves nothing');
    if (!check || flaws.length > 0) {
      answer = await conversation.reject(flaws, answerSchema);
      continue;
    }

    const { objection, lost, page } = await rehearse(studio, check);
    if (!objection) return check;
    rehearsed = { check, lost };
    answer = await conversation.reject([objection], answerSchema, page);
  }
  return {
    criterion,
    needs_person: `The model says that a browser can't see it: ${clip(answer.cannot, 300)}`,
  };
}

/** A model sets no waits, since short ones would weaken an absence and long ones never end. */
function plain(steps: (Step | undefined)[]): Step[] {
  return steps.flatMap((step) => {
    if (!step) return [];
    const { timeout_ms: _, note: __, ...rest } = step;
    return [rest];
  });
}

function plainCheck({ steps, cleanup, ...check }: WalkedCheck): WalkedCheck {
  return { ...check, steps: plain(steps), ...(cleanup && { cleanup: plain(cleanup) }) };
}

async function visit(studio: Studio, check: WalkedCheck): Promise<Attempt> {
  studio.sawPrivatePage ||= accountsOf(check).length > 0;
  const first = await studio.walk({ check, outline: true });
  const attempt = first.verdict === 'not_checked' ? await studio.walk({ check, outline: true }) : first;
  if (attempt.verdict === 'not_checked') throw new Unseen(attempt.reason);
  return attempt;
}

function pageOf({ outline, verdict, reason, steps }: Attempt) {
  const lines = outline?.nodes.map((node) => outlineLine(node).join('')) ?? [];
  return {
    stopped: verdict === 'held' ? undefined : `${steps.at(-1)?.sentence}: ${reason}`,
    page: outline && { url: outline.url, title: outline.title, outline: clip(lines.join('\n'), MAX_OUTLINE) },
  };
}

async function holdsAnyway(studio: Studio, check: WalkedCheck): Promise<boolean> {
  const idle = withoutActions(check);
  return idle !== undefined && (await visit(studio, idle)).verdict === 'held';
}

/** Only a target that can't be found, or a check that can't run twice, goes back. The model never hears that a value was wrong. */
async function rehearse(
  studio: Studio,
  check: WalkedCheck,
): Promise<{ objection?: string; lost?: Step; page?: object }> {
  const attempt = await visit(studio, check);
  if (attempt.verdict === 'held') {
    const again = await visit(studio, check);
    return again.verdict === 'held'
      ? {}
      : { objection: 'it held once and not a second time; use [[unique]] data, or add cleanup' };
  }
  if (attempt.verdict === 'failed' && !attempt.missing) return {};
  const { stopped, page } = pageOf(attempt);
  return { objection: stopped, lost: check.steps[attempt.steps.length - 1], page: { page } };
}
