import pLimit from 'p-limit';
import type { Change, Deploy, ForgeProject } from '../forge.ts';
import { type Client, unlessMissing } from './client.ts';
import { isWhole } from './diffs.ts';
import { closedBy, supersededBy } from './references.ts';
import {
  closedIssueSchema,
  commitSchema,
  comparisonSchema,
  deploymentSchema,
  type GitLabProject,
  type MergeRequest,
  mergeRequestSchema,
  pipelineSchema,
  type Run,
} from './schema.ts';

const AT_ONCE = 4;
/** Pipelines that run on the branch's name without being the branch's own. */
const sideshows = ['merge_request_event', 'external_pull_request_event', 'parent_pipeline'];

type Deploys = Pick<ForgeProject, 'deploy' | 'recentDeploys' | 'changesIn' | 'contains' | 'pathsChanged'>;

/** Deployments to the environment or, with none, passed pipelines on the default branch. */
export function gitlabDeploys(
  api: Client,
  details: () => Promise<GitLabProject>,
  environment: string | undefined,
): Deploys {
  const deployOf = ({ id, sha, ref, finished_at, updated_at }: Run): Deploy => ({
    id,
    commit: sha,
    ref,
    finishedAt: finished_at ?? updated_at,
  });

  async function asDeploy(data: unknown): Promise<Deploy | undefined> {
    if (environment) {
      const deployment = deploymentSchema.parse(data);
      const succeeded = (deployment.status ?? deployment.deployable?.status) === 'success';
      return succeeded && deployment.environment.name === environment ? deployOf(deployment) : undefined;
    }
    const pipeline = pipelineSchema.parse(data);
    const onBranch =
      pipeline.ref === (await details()).default_branch &&
      !pipeline.tag &&
      !sideshows.includes(pipeline.source ?? '');
    return pipeline.status === 'success' && onBranch ? deployOf(pipeline) : undefined;
  }

  async function recentDeploys(): Promise<Deploy[]> {
    const { id, default_branch: ref } = await details();
    // The lists are oldest first unless told otherwise.
    const newest = { status: 'success', orderBy: 'id', sort: 'desc', perPage: 100, maxPages: 1 } as const;
    const found: unknown[] = await (environment
      ? api.Deployments.all(id, { ...newest, environment })
      : api.Pipelines.all(id, { ...newest, ref }));
    return (await Promise.all(found.map(asDeploy))).filter((deploy) => deploy !== undefined);
  }

  async function compare(from: string, to: string, straight = false) {
    const comparison = api.Repositories.compare((await details()).id, from, to, { straight });
    return comparisonSchema.optional().parse(await unlessMissing(comparison));
  }

  async function commitsBetween(from: string, to: string): Promise<string[] | undefined> {
    return (await compare(from, to))?.commits.map(({ id }) => id);
  }

  /**
   * GitLab links merge requests to a deployment in the background, so that list may be empty or half
   * filled when we ask. Commits that it doesn't account for are asked about one by one.
   */
  async function mergeRequestsIn(deploy: Deploy, since: number): Promise<MergeRequest[]> {
    const { id, default_branch } = await details();
    const previous = (await recentDeploys()).find((other) => other.id < deploy.id);
    const range = previous && (await commitsBetween(previous.commit, deploy.commit));
    const commits = new Set(range ?? [deploy.commit]);

    const linked = environment
      ? mergeRequestSchema
          .array()
          .parse(await api.Deployments.allMergeRequests(id, deploy.id, { perPage: 100 }))
      : [];
    const found = linked.filter(({ merged_at }) => previous || (merged_at ?? 0) >= since);
    const accountedFor = new Set(
      found.flatMap(({ sha, merge_commit_sha, squash_commit_sha }) => [
        sha,
        merge_commit_sha,
        squash_commit_sha,
      ]),
    );
    await pLimit(AT_ONCE).map(
      [...commits].filter((commit) => !accountedFor.has(commit)),
      async (commit) => {
        const holding = mergeRequestSchema.array().parse(await api.Commits.allMergeRequests(id, commit));
        // A fast-forward leaves no commit of its own, so there the head counts.
        found.push(
          ...holding.filter((one) =>
            commits.has(one.merge_commit_sha ?? one.squash_commit_sha ?? one.sha ?? ''),
          ),
        );
      },
    );

    const shipped = found.filter(
      ({ state, target_branch }) =>
        state === 'merged' && [deploy.ref, default_branch].includes(target_branch),
    );
    return [...new Map(shipped.map((one) => [one.iid, one])).values()].sort((a, b) => a.iid - b.iid);
  }

  async function changeOf({ iid, title, description, target_branch }: MergeRequest): Promise<Change> {
    const project = await details();
    const text = `${title}\n${description}`;
    const listed = closedIssueSchema.array().parse(await api.MergeRequests.allIssuesClosed(project.id, iid));
    const closes = listed.flatMap((issue) =>
      issue.project_id === project.id && issue.iid ? [issue.iid] : [],
    );
    // In these two cases GitLab lists nothing, whatever the merge request says.
    if (project.autoclose_referenced_issues === false || target_branch !== project.default_branch) {
      const commits = commitSchema
        .array()
        .parse(await api.MergeRequests.allCommits(project.id, iid, { perPage: 100 }));
      for (const words of [text, ...commits.map(({ message }) => message)])
        closes.push(...closedBy(words, project.path_with_namespace));
    }
    return {
      number: iid,
      closes: [...new Set(closes)],
      supersedes: supersededBy(text, project.path_with_namespace),
    };
  }

  return {
    recentDeploys,
    async deploy(deployId) {
      const { id } = await details();
      const found = await unlessMissing<unknown>(
        environment ? api.Deployments.show(id, deployId) : api.Pipelines.show(id, deployId),
      );
      return found ? asDeploy(found) : undefined;
    },
    changesIn: async (deploy, since) => pLimit(AT_ONCE).map(await mergeRequestsIn(deploy, since), changeOf),
    contains: async (commit, ancestor) =>
      commit === ancestor || (await commitsBetween(commit, ancestor))?.length === 0,
    async pathsChanged(from, to) {
      const { diffs, compare_timeout } = (await compare(from, to, true)) ?? {};
      if (!diffs || !isWhole({ diffs, compare_timeout })) return undefined;
      return [...new Set(diffs.flatMap(({ old_path, new_path }) => [old_path, new_path]))];
    },
  };
}
