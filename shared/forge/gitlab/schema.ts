import * as z from 'zod';
import type { Issue } from '../forge.ts';

const time = z
  .string()
  .transform((written) => Date.parse(written))
  .pipe(z.number());
const orEmpty = z
  .string()
  .nullish()
  .transform((written) => written ?? '');

export const personSchema = z.object({ id: z.int(), username: z.string() });

export const projectSchema = z.object({
  id: z.int(),
  path_with_namespace: z.string(),
  default_branch: orEmpty,
  visibility: z.string().nullish(),
  issues_access_level: z.string().nullish(),
  repository_access_level: z.string().nullish(),
  builds_access_level: z.string().nullish(),
  public_jobs: z.boolean().nullish(),
  ci_config_path: z.string().nullish(),
  autoclose_referenced_issues: z.boolean().nullish(),
  enforce_auth_checks_on_uploads: z.boolean().nullish(),
});

export const issueSchema = z
  .object({
    iid: z.int(),
    title: z.string(),
    description: orEmpty,
    state: z.string(),
    confidential: z.boolean().nullish(),
    labels: z.array(z.string()).catch([]),
    author: personSchema,
    web_url: z.string(),
  })
  .transform(
    ({ iid, state, confidential, web_url, ...rest }): Issue => ({
      ...rest,
      number: iid,
      url: web_url,
      open: state !== 'closed',
      confidential: confidential ?? false,
    }),
  );

/** An external tracker's issues have neither field. */
export const closedIssueSchema = z.object({ iid: z.int().nullish(), project_id: z.int().nullish() });

export const noteSchema = z.object({ id: z.int(), body: orEmpty, author: personSchema });
export const memberSchema = z.object({ access_level: z.int(), state: z.string().nullish() });
export const jobSchema = z.object({
  id: z.int(),
  name: z.string(),
  status: z.string(),
  artifacts: z.array(z.object({ file_type: z.string(), filename: z.string().nullish() })).nullish(),
});
export const tokenSchema = z.object({ expires_at: z.string().nullish() });
export const uploadSchema = z.object({ url: z.string() });

/** Of a pipeline that has yet to end. */
export const unfinished = [
  'created',
  'waiting_for_resource',
  'waiting_for_callback',
  'preparing',
  'pending',
  'running',
  'scheduled',
  'canceling',
];

const run = z.object({
  id: z.int(),
  sha: z.string(),
  ref: z.string(),
  status: z.string().nullish(),
  updated_at: time,
  finished_at: time.nullish(),
});

export const pipelineSchema = run.extend({ source: z.string().nullish(), tag: z.boolean().nullish() });
export const deploymentSchema = run.extend({
  environment: z.object({ name: z.string() }),
  deployable: z.object({ status: z.string() }).nullish(),
});

export const commitSchema = z.object({ id: z.string(), message: orEmpty });
export const comparisonSchema = z.object({
  commits: z.array(commitSchema),
  diffs: z.array(z.object({ old_path: z.string(), new_path: z.string() })).nullish(),
  /** Also set when the diffs were cut short for their size. */
  compare_timeout: z.boolean().nullish(),
});

export const mergeRequestSchema = z.object({
  iid: z.int(),
  title: z.string(),
  description: orEmpty,
  state: z.string(),
  target_branch: z.string(),
  merged_at: time.nullish(),
  sha: z.string().nullish(),
  merge_commit_sha: z.string().nullish(),
  squash_commit_sha: z.string().nullish(),
});

export type GitLabProject = z.infer<typeof projectSchema>;
export type MergeRequest = z.infer<typeof mergeRequestSchema>;
export type Run = z.infer<typeof run>;
