import { readLog } from '../../../shared/ci-log/log.ts';
import type { Contribution, JobRun, PipelineRun } from '../../../shared/forge/review.ts';
import { once } from '../../../shared/function/once.ts';
import { link, type Markdown, md } from '../../../shared/note/markdown.ts';
import { findingWords, triageNote } from '../triage/note.ts';
import { triage } from '../triage/triage.ts';
import { type Answer, citeAt, type Desk } from './desk.ts';
import { forkPointOf } from './merge-request.ts';

const MAX_READ = 5;

/** The same job in the target's last pipeline to end, and in the last that passed. */
function earlierRuns({ forge: { review } }: Desk, { source, target, isFork }: Contribution) {
  const jobsOf = async (run: PipelineRun | undefined) => (run ? review.jobsOf(run) : []);
  const hasEnded = ({ status }: PipelineRun) => status === 'passed' || status === 'failed';
  const lastPassed = (branch: string) =>
    once(async () => jobsOf((await review.pipelinesOn(branch, 'passed'))[0]));
  const onTarget = once(async () => jobsOf((await review.pipelinesOn(target)).find(hasEnded)));
  const passedRuns = [onTarget, lastPassed(target), ...(isFork ? [] : [lastPassed(source)])];

  return async ({ name }: JobRun) => {
    const last = (await onTarget()).find((job) => job.name === name);
    let green: JobRun | undefined;
    for (const jobs of passedRuns)
      green ??= (await jobs()).find((job) => job.name === name && job.status === 'passed');
    return {
      green: green && (await readLog(await green.log())),
      onTarget:
        last?.status === 'failed'
          ? await readLog(await last.log())
          : last?.status === 'passed'
            ? last.status
            : undefined,
    };
  };
}

export async function triageAnswer(desk: Desk, contribution: Contribution): Promise<Answer> {
  const { forge } = desk;
  const { pipeline, target } = contribution;
  if (!pipeline) return { text: md`**Nothing to triage.** This merge request has no pipeline.` };
  const named = link(md`pipeline ${pipeline.id}`, pipeline.url);
  const jobs = await forge.review.jobsOf(pipeline);
  const failed = jobs
    .filter(({ status, mayFail }) => status === 'failed' && !mayFail)
    .sort((a, b) => a.id - b.id);
  if (failed.length === 0 && pipeline.status !== 'failed')
    return {
      text: md`**Nothing to triage.** ${pipeline.status === 'passed' ? md`All is green in ${named}` : md`No job has failed in ${named}`}.`,
    };
  if (jobs.length === 0 && contribution.isFork)
    return {
      text: md`**I can't triage ${named}.** It ran in a fork whose logs aren't public. \`proof compass triage LOG\` reads a log that you download.`,
    };

  const [readable, hidden] = [
    failed.filter(({ readers }) => readers !== 'unknown'),
    failed.filter(({ readers }) => readers === 'unknown'),
  ];
  const { base, ours } = await forkPointOf(desk, contribution);
  // A merged-results pipeline has a commit of its own, and a log's line numbers are that one's.
  const work = {
    revisions: (await forge.history.revisions(base, ours)) ?? [],
    text: (path: string) => forge.code.text(pipeline.commit, path),
  };
  const [earlier, cite, findings] = [
    earlierRuns(desk, contribution),
    await citeAt(desk, pipeline.commit),
    [] as Markdown[],
  ];
  for (const job of readable.slice(0, MAX_READ)) {
    const failure = { log: await readLog(await job.log()), reason: job.reason, ...(await earlier(job)) };
    findings.push(findingWords(job, await triage(failure, work), cite, target));
  }
  return {
    text: triageNote(named, findings, readable.slice(MAX_READ), hidden),
    membersOnly: readable.some(({ readers }) => readers === 'members'),
  };
}
