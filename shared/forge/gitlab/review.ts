import * as z from 'zod';
import type { Contribution, ForgeReview, JobRun, PipelineRun } from '../review.ts';
import { type Client, GitLabError, streamOf, unlessMissing } from './client.ts';
import {
  type GitLabProject,
  jobSchema,
  mergeRequestSchema,
  personSchema,
  projectSchema,
  unfinished,
} from './schema.ts';

/** GitLab nests child pipelines two deep, and other projects' without end. */
const MAX_DEPTH = 3;
const MAX_DOWNSTREAM = 20;

const runSchema = z.object({
  id: z.int(),
  project_id: z.int().nullish(),
  sha: z.string(),
  status: z.string(),
  web_url: z.string().nullish(),
});
const contributionSchema = mergeRequestSchema.extend({
  author: personSchema,
  source_branch: z.string(),
  source_project_id: z.int().nullish(),
  has_conflicts: z.boolean().nullish(),
  detailed_merge_status: z.string().nullish(),
  merge_status: z.string().nullish(),
  head_pipeline: runSchema.nullish(),
});
const failingJobSchema = jobSchema.extend({
  web_url: z.string().nullish(),
  allow_failure: z.boolean().nullish(),
  failure_reason: z.string().nullish(),
});
const bridgeSchema = failingJobSchema
  .partial({ id: true, status: true })
  .extend({ downstream_pipeline: runSchema.nullish() });

const outcomeOf = (status = '') => (status === 'success' ? 'passed' : status === 'failed' ? status : 'other');
const showsLogs = ({ public_jobs, builds_access_level }: GitLabProject) =>
  public_jobs === true && (builds_access_level ?? 'enabled') === 'enabled';

/** What we may not see is answered with 403 or with 404. */
const unlessRefused = <T>(request: Promise<T>) =>
  unlessMissing(request).catch((error) =>
    error instanceof GitLabError && error.status === 403 ? undefined : Promise.reject(error),
  );

export function gitlabReview(
  api: Client,
  details: () => Promise<GitLabProject>,
  address: () => Promise<string>,
): ForgeReview {
  async function runOf({
    id,
    project_id,
    sha,
    status,
    web_url,
  }: z.infer<typeof runSchema>): Promise<PipelineRun> {
    return {
      id,
      project: project_id ?? (await details()).id,
      commit: sha,
      status: unfinished.includes(status) ? 'running' : outcomeOf(status),
      url: web_url ?? `${await address()}/-/pipelines/${id}`,
    };
  }

  async function contributionOf(data: unknown): Promise<Contribution> {
    const found = contributionSchema.parse(data);
    const isClean = found.merge_status === 'can_be_merged' || found.detailed_merge_status === 'mergeable';
    return {
      number: found.iid,
      title: found.title,
      description: found.description,
      author: found.author,
      isOpen: found.state === 'opened',
      isFork: found.source_project_id !== (await details()).id,
      head: found.sha ?? '',
      source: found.source_branch,
      target: found.target_branch,
      mayConflict: found.has_conflicts === true || !isClean,
      pipeline: found.head_pipeline ? await runOf(found.head_pipeline) : undefined,
    };
  }

  async function readersIn(project: number): Promise<JobRun['readers']> {
    const own = await details();
    // In a private project, whoever sees a merge request is a Reporter, and sees its logs too.
    if (project === own.id) return own.visibility === 'private' || showsLogs(own) ? 'all' : 'members';
    const other = projectSchema.optional().parse(await unlessRefused(api.Projects.show(project)));
    return other?.visibility === 'public' && showsLogs(other) ? 'all' : 'unknown';
  }

  async function jobsOf({ id: pipelineId, project, url }: PipelineRun, depth = 0): Promise<JobRun[]> {
    const [readers, listed, bridges] = await Promise.all([
      readersIn(project),
      unlessRefused(api.Jobs.all(project, { pipelineId, perPage: 100, maxPages: 10 })),
      depth < MAX_DEPTH
        ? unlessRefused(api.Jobs.allPipelineBridges(project, pipelineId, { perPage: 100 } as object))
        : [],
    ]);
    const jobOf = (job: z.infer<typeof bridgeSchema>): JobRun => ({
      id: job.id ?? 0,
      name: job.name,
      url: job.web_url ?? url.replace(/pipelines\/\d+$/, `jobs/${job.id}`),
      status: outcomeOf(job.status),
      reason: job.failure_reason ?? undefined,
      mayFail: job.allow_failure ?? false,
      readers,
      async log() {
        const log = await unlessRefused(api.Jobs.showLog(project, job.id ?? 0));
        return log ? streamOf(log) : [];
      },
    });

    const jobs =
      readers === 'unknown'
        ? []
        : failingJobSchema
            .array()
            .parse(listed ?? [])
            .map(jobOf);
    for (const bridge of readers === 'unknown'
      ? []
      : bridgeSchema
          .array()
          .parse(bridges ?? [])
          .slice(0, MAX_DOWNSTREAM)) {
      const child = bridge.downstream_pipeline && (await runOf(bridge.downstream_pipeline));
      const below = child ? await jobsOf(child, depth + 1) : [];
      const isClosed = child && below.length === 0 && child.project !== project;
      // A trigger speaks for a pipeline that it couldn't start, or that we may not look into.
      if (below.length === 0)
        jobs.push({
          ...jobOf(bridge),
          ...(isClosed && { readers: 'unknown', status: outcomeOf(bridge.downstream_pipeline?.status) }),
          log: async () => [],
        });
      jobs.push(
        ...below.map((job) => ({
          ...job,
          name: `${bridge.name} › ${job.name}`,
          mayFail: job.mayFail || bridge.allow_failure === true,
        })),
      );
    }
    return jobs;
  }

  return {
    jobsOf: (pipeline) => jobsOf(pipeline),

    async contribution(number) {
      const found = await unlessMissing(api.MergeRequests.show((await details()).id, number));
      return found && contributionOf(found);
    },

    async openContributions({ source, updatedSince }) {
      const found = await api.MergeRequests.all({
        projectId: (await details()).id,
        state: 'opened',
        orderBy: 'updated_at',
        withMergeStatusRecheck: true,
        ...(source && { sourceBranch: source }),
        ...(updatedSince && { updatedAfter: new Date(updatedSince).toISOString() }),
        perPage: 100,
        maxPages: 1,
      });
      return Promise.all(found.map(contributionOf));
    },

    async pipelinesOn(ref, status) {
      const options = { ref, ...(status && { status: 'success' as const }), perPage: 10, maxPages: 1 };
      return Promise.all(
        runSchema
          .array()
          .parse(await api.Pipelines.all((await details()).id, options))
          .map(runOf),
      );
    },
  };
}
