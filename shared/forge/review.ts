import type { Bytes } from '../ci-log/blocks.ts';
import type { Person } from './forge.ts';

export interface PipelineRun {
  id: number;
  /** A fork's pipeline runs in the fork. */
  project: number;
  commit: string;
  status: 'running' | 'passed' | 'failed' | 'other';
  url: string;
}

export interface JobRun {
  id: number;
  name: string;
  url: string;
  status: 'passed' | 'failed' | 'other';
  /** The forge's word for why it failed. */
  reason?: string;
  mayFail: boolean;
  /** Who may read its log: all who see the merge request, only members, or people whom we can't tell. */
  readers: 'all' | 'members' | 'unknown';
  log(): Promise<Bytes>;
}

/** A merge request, as a reviewer sees it. */
export interface Contribution {
  number: number;
  title: string;
  description: string;
  author: Person;
  isOpen: boolean;
  isFork: boolean;
  head: string;
  source: string;
  target: string;
  /** False only where the forge has looked, and found no conflict. */
  mayConflict: boolean;
  pipeline?: PipelineRun;
}

/** Merge requests and their pipelines. */
export interface ForgeReview {
  contribution(number: number): Promise<Contribution | undefined>;
  /** At most 100, the last updated first. They lack their pipelines. */
  openContributions(filter: { source?: string; updatedSince?: number }): Promise<Contribution[]>;
  /** Downstream pipelines' too. */
  jobsOf(pipeline: PipelineRun): Promise<JobRun[]>;
  /** A branch's newest, newest first. */
  pipelinesOn(branch: string, status?: 'passed'): Promise<PipelineRun[]>;
}
