import * as z from 'zod';
import type { Scan } from '../code.ts';
import { type Client, GitLabError, unlessMissing } from './client.ts';
import { jobSchema } from './schema.ts';

const reportTypes = ['sast', 'secret_detection', 'dependency_scanning', 'container_scanning', 'dast'];

const bridgeSchema = z.object({
  name: z.string(),
  downstream_pipeline: z.object({ id: z.int(), status: z.string(), project_id: z.int().nullish() }).nullish(),
});

const reportSchema = z.object({
  scan: z.object({ status: z.literal('success').optional() }).optional(),
  vulnerabilities: z.array(
    z
      .object({ severity: z.string().nullish() })
      .transform(({ severity }) => severity?.trim().toLowerCase() ?? 'unknown'),
  ),
});

/** From the jobs' report files, which every tier has, and not from the vulnerability API, which only Ultimate has. */
export async function scansIn(api: Client, project: number, pipelineId: number, depth = 0): Promise<Scan[]> {
  async function findingsIn(jobId: number, artifactPath: string): Promise<Scan['severities']> {
    try {
      return reportSchema.safeParse(await api.JobArtifacts.downloadArchive(project, { jobId, artifactPath }))
        .data?.vulnerabilities;
    } catch (error) {
      if (error instanceof SyntaxError || (error instanceof GitLabError && error.status < 429))
        return undefined;
      throw error;
    }
  }

  const scans: Scan[] = [];
  for (const { id, name, status, artifacts } of jobSchema
    .array()
    .parse(await api.Jobs.all(project, { pipelineId, perPage: 100 }))) {
    const reports = (artifacts ?? []).filter(({ file_type }) => reportTypes.includes(file_type));
    for (const { file_type, filename } of reports) {
      const path = filename?.replace(/\.gz$/, '') ?? `gl-${file_type.replaceAll('_', '-')}-report.json`;
      scans.push({ job: name, severities: await findingsIn(id, path) });
    }
    // The stock scan jobs may fail and leave the pipeline green.
    if (
      reports.length === 0 &&
      status !== 'success' &&
      status !== 'manual' &&
      /sast|scanning|secret.detection/i.test(name)
    )
      scans.push({ job: name });
  }
  return [...scans, ...(await scansDownstream(api, project, pipelineId, depth))];
}

/** GitLab nests child pipelines two deep. Another project's pipeline is not about this commit. */
async function scansDownstream(
  api: Client,
  project: number,
  pipelineId: number,
  depth: number,
): Promise<Scan[]> {
  const bridges = depth < 2 ? await unlessMissing(api.Jobs.allPipelineBridges(project, pipelineId)) : [];
  const scans: Scan[] = [];
  for (const { name, downstream_pipeline: child } of bridgeSchema.array().parse(bridges ?? [])) {
    if (!child || (child.project_id ?? project) !== project) continue;
    // A parent doesn't wait for its child unless it is told to.
    scans.push(
      ...(child.status === 'success' ? await scansIn(api, project, child.id, depth + 1) : [{ job: name }]),
    );
  }
  return scans;
}
