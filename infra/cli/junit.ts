import { relative } from 'node:path';
import { html } from 'hono/html';
import type { CheckResult, Roll, Walked } from '../../shared/roll/roll.ts';
import type { Verdict } from '../../shared/roll/verdict.ts';

const elements = { failed: 'failure', not_checked: 'error', needs_person: 'skipped' };

/** A suite for each plan and a case for each check, as GitLab's test reports read them. */
export async function junitReport(
  roll: Roll,
  plans: Walked[],
  pathOf: (frame: string) => string,
): Promise<string> {
  const casesOf = ({ checks, verdict, unready }: Walked): Case[] =>
    checks.length > 0
      ? checks
      : [
          {
            criterion: 'It has criteria',
            verdict,
            reason: unready ?? 'There is nothing to prove',
            steps: [],
          },
        ];
  const counts = (cases: Case[]) => {
    const count = (wanted: Verdict) => cases.filter(({ verdict }) => verdict === wanted).length;
    return html`tests="${cases.length}" failures="${count('failed')}" errors="${count('not_checked')}" skipped="${count('needs_person')}"`;
  };

  function testCase({ source }: Walked, { criterion, verdict, reason = '', steps }: Case) {
    const stopped = steps.find(({ ok }) => !ok);
    const story = [
      ...steps.map(({ sentence, ok }, index) => `${index + 1}. ${sentence}${ok ? '' : ' <- stopped here'}`),
      reason,
    ].join('\n');
    const outcome =
      verdict !== 'held' && html`<${elements[verdict]} message="${reason}">${story}</${elements[verdict]}>`;
    // GitLab shows this file with the failure, if the job keeps it as an artifact.
    const frame =
      stopped?.frame &&
      html`<system-out>[[ATTACHMENT|${relative(process.env.CI_PROJECT_DIR ?? '.', pathOf(stopped.frame))}]]</system-out>`;
    return html`    <testcase classname="${source}" name="${criterion}" file="${source}">${outcome}${frame}</testcase>\n`;
  }

  const suites = plans.map(
    (plan) =>
      html`  <testsuite name="${plan.title}" ${counts(casesOf(plan))} time="${(plan.footprint?.ms ?? 0) / 1000}">\n${casesOf(plan).map((one) => testCase(plan, one))}  </testsuite>\n`,
  );
  const report = await html`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Proof of Done" ${counts(plans.flatMap(casesOf))} timestamp="${roll.startedAt}">\n${suites}</testsuites>\n`;
  // XML has no way to write these, escaped or not.
  return String(report)
    .toWellFormed()
    .replace(/[^\P{Cc}\t\n]|[\ufffe\uffff]/gu, ' ');
}

type Case = Pick<CheckResult, 'criterion' | 'verdict' | 'reason' | 'steps'>;
