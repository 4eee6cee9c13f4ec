import { surroundingsOf } from '../../../shared/config/config.ts';
import { counted } from '../../../shared/input/words.ts';
import { validationReport } from '../../../shared/issue/validate-file.ts';
import type { Surroundings } from '../../../shared/plan/review-steps.ts';
import { filesIn, findingsIn, type Validated, validated } from '../files.ts';
import type { Invocation } from '../options.ts';
import { checkedAddress, configOf, projectsMeant } from '../project.ts';
import { exitStatus, type Line, type Outcome } from '../terminal.ts';

export default async function validate(invocation: Invocation): Promise<Outcome> {
  const site = surroundings(invocation);
  const report = validationReport(
    await Promise.all(filesIn(invocation).map((file) => validated(file, site))),
  );
  return {
    status: report.valid ? exitStatus.fine : exitStatus.badInput,
    json: report,
    lines: report.files.flatMap((file) => [...findingsIn(file), ...summary(file)]),
  };
}

/** With several projects and none named, what any of them allows. */
function surroundings(invocation: Invocation): Surroundings {
  const config = configOf(invocation);
  const sites = config ? projectsMeant(config, invocation).map(surroundingsOf) : [];
  const given = invocation.url ? [new URL(checkedAddress(invocation.url)).origin] : [];
  return {
    origins: [...given, ...sites.flatMap(({ origins }) => origins)],
    accounts: config && sites.flatMap(({ accounts }) => accounts),
  };
}

function summary({ file, plan }: Validated): Line[] {
  if (!plan) return [];
  const byHand = plan.checks.filter((check) => 'needs_person' in check).length;
  return [
    [
      `${file}: `,
      ['green', 'valid'],
      `, ${counted(plan.checks.length, 'check')}${byHand > 0 ? `, ${byHand} for a person` : ''}`,
    ],
  ];
}
