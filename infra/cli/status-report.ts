import type { StoredStatus } from '../../shared/overview/status.ts';
import { short } from '../../shared/roll/verdict.ts';
import type { Line } from './terminal.ts';

/** One project, as `proof status --json` prints it. */
export interface Status extends StoredStatus {
  live: { commit: string | null; said: string } | null;
  traffic: { serving: { revision: string; percent: number }[]; newest: string } | { error: string } | null;
}

const MAX_NAMED = 20;
const MAX_ALERTS = 3;

const minute = (time: string) => `${time.slice(0, 16).replace('T', ' ')} UTC`;

function named(sources: string[]): string {
  const more = sources.length - MAX_NAMED;
  return `${sources.slice(0, MAX_NAMED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

function trafficWords(traffic: NonNullable<Status['traffic']>): string {
  if ('error' in traffic) return `can't be read: ${traffic.error}`;
  const shares = traffic.serving.map(({ revision, percent }) => `${percent}% to ${revision}`).join(', ');
  const newestServes = traffic.serving.some(({ revision }) => revision === traffic.newest);
  return newestServes ? shares : `${shares}; the newest revision, ${traffic.newest}, gets none`;
}

export function statusLines(status: Status): Line[] {
  const { live, deployed, traffic, pinned, paused, last_roll: roll } = status;
  const rows: [string, string | null, ('yellow' | 'red')?][] = [
    ['Live', live && (live.commit ? short(live.commit) : `unknown: ${live.said}`)],
    ['Deployed', deployed && `${short(deployed.commit)} at ${minute(deployed.at)}`],
    ['Traffic', traffic && trafficWords(traffic)],
    [
      'Pinned',
      pinned &&
        `to ${short(pinned.commit)} since ${minute(pinned.since)}, when ${short(pinned.from)} was rolled back. To undo, comment: ${pinned.undo}`,
      'red',
    ],
    [
      'Paused',
      paused && `by ${paused.by}, until ${paused.until ? minute(paused.until) : 'resume'}`,
      'yellow',
    ],
    ['Last roll', roll ? `${roll.id} at ${minute(roll.at)}: ${roll.verdicts}` : 'none yet'],
    ['Next night', status.next_night],
    ['Proven', String(status.proven)],
    ['Pending', named(status.pending)],
    ['Failed', named(status.failed), 'red'],
    ['For a person', named(status.needs_person), 'yellow'],
    ...status.stuck.map(({ task, error, at }): [string, string, 'red'] => [
      'Stuck',
      `${minute(at)} ${task}: ${error}`,
      'red',
    ]),
    ...status.alerts
      .slice(0, MAX_ALERTS)
      .map(({ at, text }): [string, string] => ['Alert', `${minute(at)} ${text.split('\n')[0]}`]),
  ];
  return [
    [['bold', status.id]],
    ...rows.flatMap(([name, value, colour]): Line[] =>
      value ? [[[colour ?? 'dim', `  ${name.padEnd(14)}`], value]] : [],
    ),
  ];
}
