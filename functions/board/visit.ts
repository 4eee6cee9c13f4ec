import { html } from 'hono/html';
import type { Blobs } from '../../shared/blobs/blobs.ts';
import type { Project } from '../../shared/config/config.ts';
import type { Html, Page } from '../../shared/sheet/page.ts';
import type { Store } from '../../shared/store/store.ts';
import type { Sight } from './access.ts';

/** One request for one project's page. */
export interface Visit {
  project: Pick<Project, 'id' | 'time_zone'>;
  gitlabUrl: string | undefined;
  sight: Sight;
  store: Store;
  blobs: Blobs;
  query: URLSearchParams;
  /** A path of the board, as this page links to it. Links are relative, so the board works under any prefix. */
  to(path: string): string;
}

/** What a page shows, for programs and for people. */
export interface Shown extends Page {
  data: object;
}

/** There is no such page, or it is not this viewer's to see. They can't tell which. */
export class Unseen extends Error {}

export function olderLink(query: URLSearchParams, cursor: string | undefined, words = 'Older'): Html {
  const next = new URLSearchParams({ ...Object.fromEntries(query), after: cursor ?? '' });
  return html`${cursor && html`<p class="more"><a href="?${next}" rel="next">${words} →</a></p>`}`;
}
