import { clockTime } from '../../shared/input/words.ts';
import { conditionTable, objections } from '../../shared/note/conditions.ts';
import { whereItStopped } from '../../shared/note/failure.ts';
import {
  bullets,
  code,
  commitCode,
  issueList,
  joined,
  link,
  listed,
  Markdown,
  md,
  paragraphs,
} from '../../shared/note/markdown.ts';
import { sheetLink } from '../../shared/note/sheet-link.ts';
import type { Walked } from '../../shared/roll/roll.ts';
import { eventIn, type Rollback, type TrafficEvent } from '../../shared/traffic/records.ts';

export interface TrafficStory {
  rollback: Rollback;
  event: TrafficEvent;
  /** The failure to tell of. With no checks, its details are not for these readers. */
  broke?: Pick<Walked, 'issue'> & Partial<Walked>;
  /** For an alert, which is read away from the issue. */
  issueUrl?: string;
  timeZone: string;
  boardUrl: string | undefined;
}

interface Lines {
  title: Markdown;
  live: Markdown;
  did: Markdown;
  next?: Markdown;
}

/** For someone woken at 02:00: what is live, what we did, what broke, and the one comment that changes it. */
export function trafficSummary(story: TrafficStory): Markdown {
  const { title, live, did, next } = linesOf(story);
  const broke = whatBroke(story);
  return paragraphs(
    md`**${title}**`,
    bullets([
      md`**Live now:** ${live}.`,
      md`**What we did:** ${did}`,
      ...(broke ? [md`**What broke:** ${broke}`] : []),
      ...(next ? [next] : []),
    ]),
  );
}

export function trafficNote(story: TrafficStory): Markdown {
  const { rollback, event, boardUrl } = story;
  const isDecision = ['refused', 'intended', 'moved', 'confirmed', 'unconfirmed'].includes(event.what);
  const hash = rollback.roll?.hash;
  const tried = event.roll && sheetLink(md`See the last try`, boardUrl, event.roll);
  return paragraphs(
    trafficSummary(story),
    isDecision && event.what !== 'refused' && whatFollows(rollback),
    isDecision && conditionTable(rollback.conditions),
    joined(
      [
        hash ? sheetLink(md`See the failure on the sheet`, boardUrl, hash, story.broke?.subject) : undefined,
        tried || undefined,
        hash ? md`roll ${rollback.roll?.sequence}, ${code(hash)}` : undefined,
      ],
      ' · ',
    ),
  );
}

/** For the merge requests of a deploy that got no traffic. Their readers may not be members, so no revision is named. */
export function notLiveNote({ rollback, event }: Pick<TrafficStory, 'rollback' | 'event'>): Markdown {
  const { from, to, failures, bot } = rollback;
  const issues = failures.flatMap(({ issue }) => issue ?? []);
  return paragraphs(
    md`**Deployed, but not live.** Traffic is pinned to ${commitCode(to?.commit ?? '')} since ${commitCode(from.commit)} was rolled back, and ${commitCode(event.deploy?.commit ?? '')} doesn't lift the pin: ${reason(event)}.`,
    issues.length > 0
      ? md`This goes live with the first deploy on which ${issueList(issues)} ${issues.length > 1 ? md`hold` : md`holds`}. A Developer can lift the pin sooner with ${code(`@${bot} rollback undo`)}.`
      : md`A Developer can lift the pin with ${code(`@${bot} rollback undo`)}.`,
  );
}

function reason({ why = '' }: TrafficEvent): Markdown {
  return new Markdown(why);
}

function place({ commit, revision }: Partial<Rollback['from']> = {}): Markdown {
  return md`${commitCode(commit ?? '')}${revision ? md` (revision ${code(revision)})` : undefined}`;
}

function linesOf({ rollback, event, timeZone }: TrafficStory): Lines {
  const { from, to, bot, by, conditions } = rollback;
  const comment = (words: string) => code(`@${bot} ${words}`);
  const undo = md`**To undo:** comment ${comment('rollback undo')}`;
  const when = (one = event) => code(clockTime(one.at, timeZone));
  const ordered = by !== undefined && md`, as ${code(by)} asked`;
  const moved = md`moved all traffic back from ${place(from)} at ${when(eventIn(rollback, 'moved'))}${ordered}.`;
  const serving = listed(
    (event.serving ?? rollback.found?.serving ?? []).map(({ revision = '', percent }) => {
      const commit =
        [from, to].find((one) => one?.revision === revision)?.commit ??
        (event.what === 'released' ? event.deploy?.commit : undefined);
      return md`${commit ? place({ commit, revision }) : md`revision ${code(revision)}`}${percent < 100 && md` with ${percent}%`}`;
    }),
  );

  switch (event.what) {
    case 'refused':
    case 'rehearsed':
      return {
        title: md`Not rolled back: a person is needed.`,
        live: serving.source ? serving : md`${place(from)}, when we last looked`,
        did: md`left traffic alone. ${objections(conditions)}`,
        next: rollback.mayBeOrdered ? md`**To roll back anyway:** comment ${comment('rollback')}` : undefined,
      };
    case 'intended':
      return {
        title: md`Rolling back.`,
        live: place(from),
        did: md`nothing yet. All traffic is about to go back to ${place(to)}${ordered}.`,
        next: undo,
      };
    case 'moved':
      return {
        title: md`Rolled back.`,
        live: place(to),
        did: md`${moved} We are checking that it helped.`,
        next: undo,
      };
    case 'confirmed':
      return {
        title: md`Rolled back.`,
        live: md`${place(to)}${event.roll ? md`, where it holds again` : undefined}`,
        did: moved,
        next: undo,
      };
    case 'kept':
    case 'unconfirmed':
      return {
        title: md`Rolled back, and not all is well: please look.`,
        live: place(to),
        did: md`${moved} Afterwards, ${reason(event)}.`,
        next: undo,
      };
    case 'called-off':
      return {
        title: md`Rollback called off.`,
        live: event.serving ? serving : md`${serving}, when we last looked`,
        did: md`left traffic alone after all. ${reason(event)}`,
      };
    case 'put-back':
      return {
        title: md`The rollback did not help: a person is needed.`,
        live: serving,
        did: md`tried ${place(to)}, where ${reason(event)}. So we put traffic back at ${when()}.`,
      };
    case 'undone':
      return {
        title: md`Rollback undone.`,
        live: serving,
        did: md`lifted the pin at ${when()}, as ${code(event.by ?? '')} asked.`,
      };
    case 'released':
      return {
        title: md`Pin released.`,
        live: serving,
        did: md`let the new deploy have all traffic at ${when()}${event.roll ? md`, since what broke holds at its tag address` : md`, untried`}.`,
      };
    case 'taken-over':
      return {
        title: md`Somebody moved traffic.`,
        live: serving,
        did: md`nothing. The pin is no longer ours, and we leave traffic where it is.`,
      };
  }
}

function whatBroke({ rollback, event, broke, issueUrl }: TrafficStory): Markdown | undefined {
  if (!broke?.issue || event.what === 'released') return undefined;
  const issue = issueUrl ? link(md`#${broke.issue}`, issueUrl) : md`#${broke.issue}`;
  const check = broke.checks?.find(({ verdict }) => verdict === 'failed');
  const others = rollback.regressed - 1;
  return md`${issue}${broke.title ? md` ${code(broke.title)}` : undefined}.${check && md` ${whereItStopped(check)}`}${others > 0 && md` ${others} more regressed with it.`}`;
}

function whatFollows({ failures, undone, by }: Rollback): Markdown {
  const pin =
    by && failures.length === 0
      ? md`Traffic stays pinned until a Developer undoes this, so later deploys get none.`
      : md`Fix forward as usual. Traffic is pinned until a deploy mends this, and then goes to that deploy by itself.`;
  return md`${pin}${undone.length > 0 && md` Going back also takes away ${issueList(undone)}.`}`;
}
