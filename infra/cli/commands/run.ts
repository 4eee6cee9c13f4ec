import { basename, extname } from 'node:path';
import { keepDocument } from '../../../shared/blobs/documents.ts';
import { surroundingsOf } from '../../../shared/config/config.ts';
import { validationReport } from '../../../shared/issue/validate-file.ts';
import type { Job } from '../../../shared/roll/roll.ts';
import { filesIn, findingsIn, validated } from '../files.ts';
import { subjectOf } from '../history.ts';
import { localRoll } from '../local-roll.ts';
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

  return localRoll(invocation, config, project, async (home) => {
    const jobs: Job[] = [];
    for (const { file, plan } of report.files) {
      jobs.push({
        subject: subjectOf(home, file),
        source: file,
        title: plan?.title ?? basename(file, extname(file)),
        plan: await keepDocument(home.blobs, { checks: plan?.checks }),
      });
    }
    return jobs;
  });
}
