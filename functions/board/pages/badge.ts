import { html } from 'hono/html';
import type { Reply } from '../../../shared/function/wrapper.ts';
import type { Visit } from '../visit.ts';
import { type Standing, standingOf } from './overview.ts';

const LABEL_WIDTH = 42;

function wordsFor({
  pinned,
  wanting,
  counts,
  last_roll,
  summed_up,
}: Standing): [words: string, colour: string] {
  if (pinned) return ['rolled back', '#b3261e'];
  if (wanting.some(({ verdict }) => verdict === 'failed')) return ['failing', '#b3261e'];
  if (last_roll?.all_checked === false) return ['not checked', '#625d54'];
  if (!summed_up || counts?.proven === 0) return ['nothing proven', '#625d54'];
  return [counts ? `${counts.proven} holding` : 'not failing', '#1b6b3f'];
}

export async function badge(visit: Visit): Promise<Reply> {
  const [words, colour] = wordsFor(await standingOf(visit));
  const width = 14 + Math.round(6.2 * words.length);
  const svg =
    await html`<svg xmlns="http://www.w3.org/2000/svg" width="${LABEL_WIDTH + width}" height="20" role="img" aria-label="proof: ${words}">
<rect width="${LABEL_WIDTH + width}" height="20" rx="3" fill="${colour}"/><path d="M3 0h${LABEL_WIDTH - 3}v20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3" fill="#33302b"/>
<g fill="#fff" font-family="Verdana,sans-serif" font-size="11" text-anchor="middle"><text x="${LABEL_WIDTH / 2}" y="14">proof</text><text x="${LABEL_WIDTH + width / 2}" y="14">${words}</text></g></svg>`;
  return { status: 200, headers: { 'content-type': 'image/svg+xml' }, body: String(svg) };
}
