import { raiseAlert } from '../../shared/alert/alert.ts';
import type { Issue } from '../../shared/forge/forge.ts';
import { bullets, code, commitCode, link, md, paragraphs } from '../../shared/note/markdown.ts';
import { marker } from '../../shared/note/marked.ts';
import { type Roll, withResult } from '../../shared/roll/roll.ts';
import { short } from '../../shared/roll/verdict.ts';
import { INCIDENT_SIZE, labels } from './decide.ts';
import { changeNotice, type Office } from './office.ts';
import type { Case } from './report.ts';
import { footer } from './verdict-note.ts';

const MAX_EXPLAINED = 50;

/** Puts a mass of regressions into one issue, and returns the cases that are still to be told one by one. */
export async function setAsideIncident(office: Office, roll: Roll, cases: Case[]): Promise<Case[]> {
  const regressed = cases.filter(({ decision }) => 'news' in decision && decision.news === 'regression');
  const fresh = regressed.filter(({ inIncident }) => !inIncident);
  const unrecovered = cases.filter(({ inIncident, entry }) => inIncident && entry.verdict !== 'held');
  for (const { issue, inIncident, entry } of cases) {
    if (inIncident && entry.verdict === 'held') await changeNotice(office, issue, { inIncident: undefined });
  }
  // Once most of an incident is over, what still fails is an ordinary regression.
  if (fresh.length + unrecovered.length <= INCIDENT_SIZE) return cases;

  // A few more during an incident are taken as part of it.
  if (fresh.length > INCIDENT_SIZE) await declareIncident(office, roll, fresh);
  for (const { issue } of fresh) await changeNotice(office, issue, { inIncident: true });
  return cases.filter((one) => !regressed.includes(one));
}

export async function incidentOf({ forge }: Office, hash: string): Promise<Issue | undefined> {
  return (await forge.ownIssues()).find(({ description }) => description.includes(marker(hash).source));
}

async function declareIncident(office: Office, roll: Roll, cases: Case[]): Promise<void> {
  const { url } = (await incidentOf(office, roll.hash)) ?? (await openIncident(office, roll, cases));
  await raiseAlert(
    office,
    office.project.id,
    `incident-${roll.sequence}`,
    md`**Incident.** ${cases.length} proven features fail on ${commitCode(roll.commit ?? roll.hash)}. ${link(md`The incident issue`, url)} lists them.`,
  );
}

async function openIncident(
  { forge, blobs, boardUrl, renew, log }: Office,
  roll: Roll,
  cases: Case[],
): Promise<Issue> {
  const lines = await Promise.all(
    cases.map(async ({ issue, entry }, index) => {
      const failure =
        index < MAX_EXPLAINED &&
        (await withResult(blobs, entry)).checks.find(({ verdict }) => verdict === 'failed');
      return md`#${issue}${failure && md`: ${code(failure.reason ?? '', 200)}`}`;
    }),
  );
  await renew();
  const incident = await forge.openIssue({
    title: `${cases.length} proven features fail on ${short(roll.commit ?? roll.hash)}`,
    description: paragraphs(
      md`These ${cases.length} issues held before and fail now. So many at once usually have one cause, so they stay as they are.`,
      bullets(lines),
      md`They are replayed after each deploy and each night. When ${INCIDENT_SIZE} or fewer still fail, those are reopened. Close this issue by hand.`,
      footer(roll, boardUrl),
      marker(roll.hash),
    ),
    labels: [labels.failed],
    // It quotes issues and pages that not everyone may see.
    confidential: true,
  });
  log('ERROR', 'Incident opened', { roll: roll.id, issues: cases.length });
  return incident;
}
