import { html } from 'hono/html';
import type { CheckResult, KeptAttempt, Walked } from '../roll/roll.ts';
import { verdictWords, worstFirst } from '../roll/verdict.ts';
import type { Html } from './page.ts';
import { verdictMark } from './parts.ts';
import { type AddressOf, strip } from './strip.ts';

export interface PlanSetting {
  /** Unique on the page. */
  id: string;
  addressOf: AddressOf;
  history?: string;
}

export function planCard(plan: Walked, { id, addressOf, history }: PlanSetting): Html {
  const { verdict, title, source, checks, obstacles = [], unrepeatable, unready } = plan;
  const remarks = [
    ...obstacles,
    ...(checks.length + obstacles.length === 0
      ? [unready ?? 'It has no criteria, so there is nothing to prove.']
      : []),
    ...(unrepeatable ? [`It won't be replayed, because a second run did not hold: ${unrepeatable}`] : []),
  ];
  const name = history ? html`<a href="${history}">${title}</a>` : title;
  return html`<article class="card plan ${verdict}">
  <header><h2>${source !== title && html`<span class="soft">${source}</span> `}${name}</h2>${verdictMark(verdict)}</header>
  ${remarks.map((remark) => html`<p class="why">${remark}</p>`)}
  ${worstFirst(checks).map((check, index) => checkSection(check, `${id}-${index + 1}`, addressOf))}
</article>`;
}

function checkSection(check: CheckResult, id: string, addressOf: AddressOf): Html {
  const { verdict, criterion, flaky, dissent, script = [] } = check;
  return html`<section class="check ${verdict}">
  <h3>${verdictMark(verdict)}${flaky && verdictMark('needs_person', 'Flaky')}${criterion}</h3>
  ${attemptView(check, id, addressOf)}
  ${lines('Its steps, which a model wrote', script, false)}
  ${dissent && html`<details class="${dissent.verdict}"><summary>Another try: ${verdictWords[dissent.verdict].toLowerCase()}</summary>${attemptView(dissent, `${id}-try`, addressOf)}</details>`}
</section>`;
}

function lines(title: string, texts: string[], open: boolean): Html | false {
  return (
    texts.length > 0 &&
    html`<details ${open ? 'open' : ''}><summary>${title} (${texts.length})</summary><ul>${texts.map((text) => html`<li><code>${text}</code></li>`)}</ul></details>`
  );
}

function attemptView(attempt: KeptAttempt, id: string, addressOf: AddressOf): Html {
  const { steps, cleanup, consoleErrors, failedRequests, verdict } = attempt;
  const isTroubled = verdict !== 'held';
  return html`${failure(attempt, id, addressOf)}
  ${steps.length > 0 && strip(steps, id, addressOf)}
  ${lines('Failed requests', failedRequests, isTroubled)}${lines('Console errors', consoleErrors, isTroubled)}
  ${cleanup.length > 0 && html`<details ${cleanup.every(({ ok }) => ok) ? '' : 'open'}><summary>Cleanup</summary>${strip(cleanup, `${id}-cleanup`, addressOf)}</details>`}`;
}

/** Where it stopped comes before how it got there. */
function failure(
  { reason, mismatch, address, steps }: KeptAttempt,
  id: string,
  addressOf: AddressOf,
): Html | false {
  if (!reason && !mismatch) return false;
  const number = steps.findIndex(({ ok }) => !ok) + 1;
  const step = steps[number - 1];
  if (!step) return html`<p class="why">${reason}</p>`;
  const what = mismatch
    ? html`<dt>Expected</dt><dd class="value">${mismatch.expected}</dd><dt>Found</dt><dd class="value">${mismatch.found}</dd>`
    : html`<dt>Why</dt><dd class="value">${reason}</dd>`;
  return html`<div class="failure">
  <dl class="why"><dt>Step ${number}</dt><dd>${step.sentence}</dd>${what}${address && html`<dt>On</dt><dd><code>${address}</code></dd>`}</dl>
  ${step.frame && html`<a href="#${id}-${number}"><img src="${addressOf(step.frame)}" alt="Where it stopped, at step ${number}" loading="lazy"></a>`}
</div>`;
}
