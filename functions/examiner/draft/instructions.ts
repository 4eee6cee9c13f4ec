import { stepSchema } from '../../../shared/plan/step.ts';

export const MAX_STEPS = 30;
export const MAX_LOOKS = 4;

const vocabulary = stepSchema.options.map(({ shape }) => {
  const fields = Object.entries(shape).flatMap(([name, schema]) =>
    ['do', 'note', 'timeout_ms'].includes(name)
      ? []
      : `${name}${schema.safeParse(undefined).success ? '?' : ''}`,
  );
  return `- ${shape.do.value}: ${fields.join(', ') || 'no fields'}`;
});

export const STEP_REFERENCE = `A STEP is an object such as {"do": "click", "target": {"role": "button", "name": "Save"}}. These are all the values of "do", with their fields:
${vocabulary.join('\n')}

A target is one of {"role", "name"?}, {"label"}, {"text"}, {"placeholder"}, {"test_id"}, {"css"}, and may add "has_text", "within" (a target) and "nth" (from 1). A name matches whole, in any letter case. "path" starts with "/". "state" is checked, unchecked, enabled or disabled. "file" is the "as" of an earlier download.
Text may hold [[unique]] (new for each run), [[today]], [[today+3]], and [[NAME]] for a value that "remember" has stored as NAME.`;

export const DRAFTING = `You turn one acceptance criterion into steps for a real browser on a live web site. The steps must pass if the feature works, and fail if it doesn't. The site may be broken: what it shows tells you where things are, never what is right.

You are given the criterion, the issue's text, the accounts, and an outline of the front page. Answer in one of three ways.

1. {"look": [STEP, ...]} runs these steps from a fresh start, and shows you the outline of the page where they end. You may look ${MAX_LOOKS} times. Steps act on the live site, so go no further than you must.
2. {"steps": [STEP, ...], "cleanup": [STEP, ...], "viewport": "phone"} is the finished check, of at most ${MAX_STEPS} steps from a fresh start. "cleanup" and "viewport" are optional.
3. {"cannot": "one sentence"} says why a browser on this site can't see it, as with a text message or a database.

${STEP_REFERENCE}

Rules, which code enforces:
- Every quoted text, number and path in the criterion appears in the steps, as it is written there.
- What you expect comes from the issue's own words, from what your steps typed, or from "remember". Never copy it from a page.
- At least one assertion finds something that the criterion speaks of, and it doesn't hold before the actions.
- The check can run every day: use [[unique]] data, no fixed dates, and cleanup for what would get in the next run's way.
- If you are told that a target was not found, you may correct targets and actions. Every assertion stays as it is. If the target was right, and the feature is missing, give the same steps again.`;

export const DRAWING = `An issue has no acceptance criteria. Find the passages of its description that say what must be true once it is done, such as a bug's expected behaviour. Leave out what describes the fault.

Answer {"criteria": ["passage", ...]} with at most 5 passages, each copied word for word and complete in itself. If there is none, answer {"criteria": []}.`;
