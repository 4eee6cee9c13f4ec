import picomatch from 'picomatch';
import { type Config, projectNamed } from '../../shared/config/config.ts';
import type { Forge, JobTokens } from '../../shared/forge/forge.ts';
import type { Task } from '../../shared/queue/queue.ts';

export interface JobParts {
  config: Config;
  jobTokens: JobTokens;
  forge(): Promise<Forge>;
}

/** Any project's job has a token, and any branch can reuse a job's name, so all of it is checked. */
export async function admitJob(
  { config, jobTokens, forge }: JobParts,
  authorization: string,
): Promise<Task<'guard'> | { status: 401 | 403; error: string }> {
  const caller = await jobTokens(authorization);
  if (!caller) return { status: 401, error: "Send the job's ID token, with the audience proof-of-done" };
  const project = projectNamed(config, ...caller.project);
  const allowed = project?.guard.job;
  if (!project || !allowed) return { status: 403, error: 'proof.yml sets no guard.job for this project' };
  if (!picomatch.isMatch(caller.branch, allowed.ref))
    return { status: 403, error: 'guard.job does not allow this ref' };
  const job = await (await forge())(project).job(caller.job);
  if (!job?.running || job.name !== allowed.name)
    return { status: 403, error: 'It is not a running job of the name that guard.job gives' };
  return {
    about: 'branch',
    project: project.id,
    branch: caller.branch,
    reason: `job-${caller.job}`,
    turn: 0,
  };
}
