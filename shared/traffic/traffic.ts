import * as z from 'zod';
import type { Project } from '../config/config.ts';

/** A part of the traffic. With no revision, it follows whichever is the latest. */
export const shareSchema = z.object({ revision: z.string().optional(), percent: z.int() });

export type Share = z.infer<typeof shareSchema>;
export type Target = Share & { tag?: string };

export interface Revision {
  name: string;
  /** As its label says. */
  commit?: string;
  ready: boolean;
}

/** A service's traffic at one moment. */
export interface Routing {
  etag: string;
  /** What has been asked for. */
  targets: Target[];
  /** What is so. */
  serving: Required<Share>[];
  tagged: { tag: string; revision: string; url: string }[];
  /** The revision that was created last, ready or not. */
  newest: string;
  /** No change is under way. */
  settled: boolean;
}

/** Somebody changed the service since it was read. */
export class StaleRouting extends Error {}

/** The platform said no, and would say so again. */
export class TrafficRefused extends Error {}

/** The service that a project runs as. */
export interface Traffic {
  read(): Promise<Routing>;
  revision(name: string): Promise<Revision | undefined>;
  /** The newest ready revision that is labelled with the commit. */
  revisionOf(commit: string): Promise<Revision | undefined>;
  /** Changes nothing but the targets, unless the service has changed since `from`. Returns what is so afterwards. */
  route(from: Routing, targets: Target[]): Promise<Routing>;
  /** Throws what a change would, and makes none. */
  rehearse(from: Routing): Promise<void>;
}

/** Undefined where the config names no service. */
export type TrafficOf = (project: Project) => Traffic | undefined;

export function allTo(revision: string | undefined): Share[] {
  return [{ revision, percent: 100 }];
}

/** Tags with no share are left out, and a revision that is listed twice is listed once. */
export function sharesOf<Part extends Share>(targets: Part[]): Pick<Part, keyof Share>[] {
  const percents = new Map<Part['revision'], number>();
  for (const { revision, percent } of targets)
    if (percent > 0) percents.set(revision, (percents.get(revision) ?? 0) + percent);
  return [...percents].map(([revision, percent]) => ({ revision, percent }));
}

export function sameShares(one: Share[], other: Share[]): boolean {
  const spelled = (shares: Share[]) =>
    sharesOf(shares)
      .map(({ revision = '', percent }) => `${revision}=${percent}`)
      .sort()
      .join();
  return spelled(one) === spelled(other);
}

/** New shares, with every tag left where it points. */
export function withShares({ targets }: Routing, shares: Share[]): Target[] {
  return [...shares, ...targets.filter(({ tag }) => tag).map((target) => ({ ...target, percent: 0 }))];
}

export function soleRevision({ serving }: Routing): string | undefined {
  return serving.length === 1 ? serving[0]?.revision : undefined;
}
