import { basename, extname } from 'node:path';
import type { Completed, Manuscript } from '../../../functions/examiner/draft/drafts.ts';
import { keepDocument } from '../../../shared/blobs/documents.ts';
import { type Config, surroundingsOf } from '../../../shared/config/config.ts';
import { readTextFile } from '../../../shared/input/text-file.ts';
import { issueExtension, validationReport } from '../../../shared/issue/validate-file.ts';
import { adviserOf } from '../../../shared/model/adviser.ts';
import { metered } from '../../../shared/model/spending.ts';
import type { Job } from '../../../shared/roll/roll.ts';
import { filesIn, findingsIn, validated } from '../files.ts';
import { subjectOf } from '../history.ts';
import { type Bench, localRoll } from '../local-roll.ts';
import type { Invocation } from '../options.ts';
import { configOf, projectOf } from '../project.ts';
import { exitStatus, type Outcome, say } from '../terminal.ts';

export default async function run(invocation: Invocation): Promise<Outcome> {
  const config = configOf(invocation);
  const project = projectOf(config, invocation);
  const report = validationReport(
    await Promise.all(filesIn(invocation).map((file) => validated(file, surroundingsOf(project)))),
  );
  say(...report.files.flatMap(findingsIn));
  if (!report.valid) return { status: exitStatus.badInput, json: report, lines: [] };

  return localRoll(invocation, config, project, async (bench) => {
    const jobs: Job[] = [];
    for (const { file, plan } of report.files) {
      const subject = subjectOf(bench, file);
      const written = plan?.checks ?? [];
      const { checks, unready } =
        config?.model && issueExtension.test(file)
          ? await withDrafts(bench, config, {
              subject,
              checks: written,
              description: readTextFile(file),
              asked: bench.roll,
            })
          : { checks: written, unready: undefined };
      const title = plan?.title ?? basename(file, extname(file));
      jobs.push({ subject, source: file, title, unready, plan: await keepDocument(bench.blobs, { checks }) });
    }
    return jobs;
  });
}

/** Steps are written once, and kept in the home. A site on another commit is not looked at. */
async function withDrafts(bench: Bench, config: Config, manuscript: Manuscript): Promise<Completed> {
  const { completePlan } = await import('../../../functions/examiner/draft/drafts.ts');
  const { store, project, runner, roll } = bench;
  const known = await completePlan(bench, manuscript);
  const adviser = adviserOf(config, process.env);
  if (!known.unready || !adviser || (await bench.doubt())) return known;
  say([['dim', `Asking ${config.model?.name} for the steps of ${basename(manuscript.subject)}`]]);
  return completePlan(bench, manuscript, { runner, model: metered(adviser, store, project.id, roll) });
}
