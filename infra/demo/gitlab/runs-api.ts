import { type Context, Hono } from 'hono';
import { mergeRequestJson, runJson } from './json.ts';
import { found, numbered, paged } from './replies.ts';
import type { Job, Run, State } from './state.ts';

const SAST_REPORT = 'gl-sast-report.json';

/** Deployments, pipelines and jobs. */
export function runsApi(state: State): Hono {
  const runIn = (context: Context) => found(state.runs.find(({ id }) => id === numbered(context)));
  const jobIn = (context: Context) =>
    found(state.runs.flatMap(({ jobs }) => jobs).find(({ id }) => id === numbered(context)));
  const jobJson = ({ report, log: _, ...job }: Job) => ({
    ...job,
    artifacts: [
      { file_type: 'trace', filename: 'job.log' },
      ...(report === undefined ? [] : [{ file_type: 'sast', filename: SAST_REPORT }]),
    ],
  });

  function runs(context: Context, newestFirst: boolean) {
    const { status, ref, sha, environment, sort = newestFirst ? 'desc' : 'asc' } = context.req.query();
    const fits = (run: Run) =>
      !run.parent &&
      run.status === (status ?? run.status) &&
      run.ref === (ref ?? run.ref) &&
      run.sha === (sha ?? run.sha) &&
      (!environment || run.environment?.name === environment);
    const rows = state.runs.filter(fits).map(runJson);
    return paged(context, sort === 'desc' ? rows.reverse() : rows);
  }

  return new Hono()
    .get('/deployments', (context) => runs(context, false))
    .get('/deployments/:number', (context) => context.json(runJson(runIn(context))))
    .get('/deployments/:number/merge_requests', (context) =>
      paged(context, runIn(context).linked.map(mergeRequestJson)),
    )
    .get('/pipelines', (context) => runs(context, true))
    .get('/pipelines/:number', (context) => context.json(runJson(runIn(context))))
    .get('/pipelines/:number/jobs', (context) => paged(context, runIn(context).jobs.map(jobJson)))
    .get('/pipelines/:number/bridges', (context) => {
      const children = state.runs.filter(({ parent }) => parent === runIn(context).id);
      return paged(
        context,
        children.map((child) => ({ name: 'trigger', downstream_pipeline: runJson(child) })),
      );
    })
    .get('/jobs/:number/trace', (context) => context.text(jobIn(context).log ?? ''))
    .get('/jobs/:number', (context) => context.json(jobJson(jobIn(context))))
    .get(`/jobs/:number/artifacts/${SAST_REPORT}`, (context) =>
      context.body(found(jobIn(context).report ?? undefined)),
    );
}
