import type { Exposure, Issue } from '../../shared/forge/forge.ts';
import type { CheckResult, PlanResult } from '../../shared/roll/roll.ts';

type Setting = Exposure & Pick<Issue, 'confidential'>;

/** GitLab serves an upload to anyone who has its address, so it must show nothing that they couldn't see already. */
export function mayUpload(
  check: CheckResult,
  { uploadsNeedLogin, issuesArePublic, confidential }: Setting,
): boolean {
  return uploadsNeedLogin || (issuesArePublic && !confidential && check.signedOut);
}

/** A reason quotes the page. What only an account could see is for members. */
export function isForMembersOnly(
  { checks, unrepeatable }: PlanResult,
  { othersReadIssues, confidential }: Setting,
): boolean {
  const quotesPrivatePage = checks.some(
    ({ signedOut, verdict, script }) => !signedOut && (verdict !== 'held' || unrepeatable || script),
  );
  return othersReadIssues && !confidential && quotesPrivatePage;
}
