import * as z from 'zod';
import type { ForgeCode, MergeOutcome, MergeRequest } from '../code.ts';
import { type Client, GitLabError, streamOf, unlessMissing } from './client.ts';
import { fileChangeSchema } from './diffs.ts';
import type { Repository } from './repository.ts';
import { scansIn } from './scans.ts';
import {
  commitSchema,
  type GitLabProject,
  jobSchema,
  mergeRequestSchema,
  personSchema,
  unfinished,
} from './schema.ts';

const pending = ['unchecked', 'checking', 'preparing', 'approvals_syncing', 'ci_still_running'];
const refusals: Record<number, MergeOutcome> = {
  401: 'not allowed',
  403: 'not allowed',
  405: 'not mergeable',
  406: 'not mergeable',
  409: 'head moved',
  422: 'not mergeable',
};

const listed = z.object({ iid: z.int(), source_project_id: z.int().nullish() });
const pipelineSchema = z.object({ id: z.int(), sha: z.string(), ref: z.string(), status: z.string() });
const detailedSchema = mergeRequestSchema.extend({
  author: personSchema,
  detailed_merge_status: z.string().nullish(),
  changes_count: z.string().nullish(),
  head_pipeline: pipelineSchema.nullish(),
});

type MergeRequests = Omit<ForgeCode, keyof Repository>;

export function gitlabMergeRequests(api: Client, details: () => Promise<GitLabProject>): MergeRequests {
  const id = async () => (await details()).id;
  const show = async (iid: number) => detailedSchema.parse(await api.MergeRequests.show(await id(), iid));

  async function headPipeline({ number, head }: MergeRequest) {
    const { head_pipeline: pipeline } = await show(number);
    if (!pipeline) return undefined;
    // A merged-results pipeline runs on a commit of its own, which must have the head as a parent.
    const parents =
      pipeline.ref === `refs/merge-requests/${number}/merge`
        ? z
            .object({ parent_ids: z.array(z.string()) })
            .parse(await api.Commits.show(await id(), pipeline.sha)).parent_ids
        : [];
    return { ...pipeline, isOnHead: [pipeline.sha, ...parents].includes(head) };
  }

  return {
    async mergeRequestFrom(sourceBranch) {
      const projectId = await id();
      const found = listed
        .array()
        .parse(await api.MergeRequests.all({ projectId, sourceBranch, perPage: 100, maxPages: 1 }));
      const own = found.find(({ source_project_id }) => source_project_id === projectId);
      if (!own) return undefined;
      const {
        state,
        author,
        sha,
        target_branch,
        detailed_merge_status: status,
        ...merged
      } = await show(own.iid);
      return {
        number: own.iid,
        state: state === 'merged' || state === 'closed' ? state : 'open',
        author,
        head: sha ?? '',
        intoDefaultBranch: target_branch === (await details()).default_branch,
        mergedAs:
          state === 'merged'
            ? (merged.merge_commit_sha ?? merged.squash_commit_sha ?? sha ?? undefined)
            : undefined,
        mergeability:
          state === 'locked' || pending.includes(status ?? '') ? 'pending' : (status ?? 'unknown'),
      };
    },

    async openMergeRequest({ branch, title, description, labels, target }) {
      const options = { description: description.source, labels: labels.join(','), removeSourceBranch: true };
      return listed.parse(
        await api.MergeRequests.create(
          await id(),
          branch,
          target ?? (await details()).default_branch,
          title,
          options,
        ),
      ).iid;
    },

    async sourceOf(number) {
      const source = listed.extend({ source_branch: z.string(), state: z.string() });
      const found = source.parse(await api.MergeRequests.show(await id(), number));
      return {
        branch: found.source_branch,
        isFork: found.source_project_id !== (await id()),
        isOpen: found.state === 'opened',
      };
    },

    async retitle(number, title) {
      await api.MergeRequests.edit(await id(), number, { title });
    },

    async jobOn(sha, name) {
      const project = await id();
      const pipelines = pipelineSchema
        .array()
        .parse(await api.Pipelines.all(project, { sha, perPage: 20, maxPages: 1 }));
      for (const pipeline of pipelines) {
        const jobs = await api.Jobs.all(project, { pipelineId: pipeline.id, perPage: 100, maxPages: 10 });
        const job = jobSchema
          .extend({ id: z.int() })
          .array()
          .parse(jobs)
          .find((one) => one.name === name);
        if (!job || !['success', 'failed'].includes(job.status)) continue;
        const log = await unlessMissing(api.Jobs.showLog(project, job.id));
        return { passed: job.status === 'success', log: log ? streamOf(log) : [] };
      }
      return pipelines.length === 0 || pipelines.some(({ status }) => unfinished.includes(status))
        ? 'pending'
        : 'absent';
    },

    async diffOf(number) {
      const changes = fileChangeSchema
        .array()
        .parse(await api.MergeRequests.allDiffs(await id(), number, { perPage: 100, maxPages: 3 }));
      // Empty until GitLab has counted, and "1000+" where it stopped.
      const count = (await show(number)).changes_count ?? '';
      const unlisted = Math.abs(Number.parseInt(count, 10) - changes.length) || (/^\d+$/.test(count) ? 0 : 1);
      return { changes, unlisted };
    },

    async commitsOf(number) {
      const commits = await api.MergeRequests.allCommits(await id(), number, { perPage: 100, maxPages: 1 });
      return commitSchema
        .array()
        .parse(commits)
        .map((commit) => commit.id);
    },

    async pipelineOf(mergeRequest) {
      const pipeline = await headPipeline(mergeRequest);
      if (!pipeline) return undefined;
      const { status, isOnHead } = pipeline;
      return {
        status: status === 'success' ? 'passed' : unfinished.includes(status) ? 'running' : 'failed',
        isOnHead,
      };
    },

    async scansOf(mergeRequest) {
      const [project, head] = [await id(), await headPipeline(mergeRequest)];
      // The stock scans skip a merge request's pipeline, and run in its branch's.
      const others = pipelineSchema
        .array()
        .parse(await api.Pipelines.all(project, { sha: mergeRequest.head, perPage: 20, maxPages: 1 }));
      const newestOfEachRef = new Map(
        [...others.toReversed(), ...(head?.isOnHead ? [head] : [])].map((one) => [one.ref, one.id]),
      );
      return (
        await Promise.all([...newestOfEachRef.values()].map((one) => scansIn(api, project, one)))
      ).flat();
    },

    async merge({ number, head }) {
      try {
        const { state } = mergeRequestSchema.parse(
          await api.MergeRequests.merge(await id(), number, { sha: head }),
        );
        return state === 'merged' ? 'merged' : 'not mergeable';
      } catch (error) {
        const refusal = error instanceof GitLabError && refusals[error.status];
        if (refusal) return refusal;
        throw error;
      }
    },
  };
}
