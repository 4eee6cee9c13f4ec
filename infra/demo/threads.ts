import type { Line } from '../cli/terminal.ts';
import type { Noteable } from './gitlab/state.ts';
import type { DemoScene } from './scene.ts';

export type ThreadView = ReturnType<typeof viewsOf>[number];

export function viewsOf({ gitlab }: DemoScene, kind: 'issues' | 'mergeRequests') {
  const threads: Noteable[] = gitlab.state[kind];
  return threads.map((thread) => {
    const { iid, title, state, labels } = thread;
    return {
      iid,
      title,
      state,
      labels,
      url: gitlab.addressOf(thread),
      notes: gitlab.botNotes(thread).map(({ body }) => body),
    };
  });
}

/** The notes that have been written since `before`, as a terminal can show them. */
export function newNotes(now: ThreadView[], before: ThreadView[]): Line[] {
  return now.flatMap(({ iid, title, state, labels, url, notes }): Line[] => {
    const fresh = notes.slice(before.find((one) => one.url === url)?.notes.length);
    if (fresh.length === 0) return [];
    return [
      '',
      [
        ['bold', `${url.includes('/issues/') ? '#' : '!'}${iid} ${title}`],
        `  ${state === 'opened' ? 'open' : state}, ${labels.join(', ') || 'no verdict'}`,
      ],
      [['dim', url]],
      ...fresh
        .flatMap((note, index) => [...(index > 0 ? [''] : []), ...linesOf(note)])
        .map((line): Line => [['dim', '│ '], line]),
    ];
  });
}

function linesOf(note: string): string[] {
  return note
    .replace(/^<!--.*|^\| (?:---|\|).*/gm, '')
    .replace(/^\| (.*?) \| (.*?) \| (.*) \|$/gm, '$1 $2: $3')
    .replace(/!\[([^\]]*)\]\(\S*\)\{width=\d+\}/g, '[$1]')
    .replace(/\[([^\]]*)\]\((\S*)\)( · )?/g, '$1: $2\n')
    .replaceAll('**', '')
    .split('\n')
    .filter(Boolean);
}
