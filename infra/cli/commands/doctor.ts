import { redactor } from '../../../shared/secret/redact.ts';
import { secretValues } from '../../../shared/secret/secrets.ts';
import { type Finding, off } from '../doctor/finding.ts';
import { gitlabFindings } from '../doctor/gitlab.ts';
import { cloudRunFinding, modelFinding, secretsFinding } from '../doctor/services.ts';
import { browserFinding, siteFindings } from '../doctor/site.ts';
import type { Invocation } from '../options.ts';
import { configOf, projectsMeant } from '../project.ts';
import { exitStatus, type Line, type Outcome } from '../terminal.ts';
import { withRunner } from '../with-runner.ts';

const colours = { ok: 'green', off: 'dim', unknown: 'yellow', failed: 'red' } as const;

/** Tries each thing that the service depends on, and changes none of them. */
export default async function doctor(invocation: Invocation): Promise<Outcome> {
  const config = configOf(invocation);
  const projects = config ? projectsMeant(config, invocation) : [];
  const redact = redactor(secretValues(process.env));
  const checks: (Finding & { name: string; project?: string })[] = [];
  function add(findings: Record<string, Finding>, project?: string): void {
    for (const [name, finding] of Object.entries(findings))
      checks.push({ name, project, ...finding, detail: redact(finding.detail) });
  }

  await withRunner(async (runner) => {
    add({ browser: await browserFinding(runner) });
    if (!config) return add({ config: off('There is none. proof init writes one') });
    add({ secrets: secretsFinding({ ...config, projects }), model: await modelFinding(config) });
    for (const project of projects) {
      const [gitlab, site, cloudRun] = await Promise.all([
        gitlabFindings(config, project, invocation.webhook),
        siteFindings(runner, project),
        cloudRunFinding(project),
      ]);
      add({ ...gitlab, ...site, 'Cloud Run': cloudRun }, project.id);
    }
  });

  const ok = checks.every(({ status }) => status !== 'failed');
  const lines = checks.flatMap((check, index): Line[] => [
    ...(check.project && check.project !== checks[index - 1]?.project
      ? ['', [['bold', check.project]] satisfies Line]
      : []),
    [[colours[check.status], check.status.padEnd(9)], `${check.name}: ${check.detail}`],
    ...('cure' in check ? [`${' '.repeat(9)}${check.cure}.`] : []),
  ]);
  return { status: ok ? exitStatus.fine : exitStatus.failed, json: { ok, checks }, lines };
}
