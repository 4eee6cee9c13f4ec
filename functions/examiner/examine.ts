import { keepDocument } from '../../shared/blobs/documents.ts';
import { surroundingsOf } from '../../shared/config/config.ts';
import type { Issue } from '../../shared/forge/forge.ts';
import { clip } from '../../shared/input/words.ts';
import { wordsHash } from '../../shared/issue/commands.ts';
import { IN_PROSE, validateIssue } from '../../shared/issue/validate-issue.ts';
import type { Check } from '../../shared/plan/plan.ts';
import type { Desk } from './desk.ts';
import { type Completed, completePlan, type Writer } from './draft/drafts.ts';

const MAX_OBSTACLES = 20;

interface Occasion {
  /** The deploy or comment that asks for the verdict. */
  shipment: string;
  /** What a Developer has approved; `true` approves the issue as it now stands. */
  approved: string | true | undefined;
  /** Only once production runs what shipped. */
  writer?: Writer;
}

/** Reads an issue, and returns the fields of its saved plan. Nothing is saved as that until the caller decides. */
export async function examine(desk: Desk, issue: Issue, { shipment, approved, writer }: Occasion) {
  const { project, forge, blobs, adviser } = desk;
  const { plan, problems } = validateIssue(issue.description, surroundingsOf(project));
  const checks = plan?.checks ?? [];
  const subject = `issue-${issue.number}`;
  const words = wordsHash(issue.description);

  // An approval pins the criteria, so that ticking a checkbox leaves it alone. With none, it pins the whole text.
  const written = checks.length > 0 ? await keepDocument(blobs, { checks }) : words;
  const byMember = (await forge.roleOf(issue.author)) !== 'outsider';
  const trusted = byMember || approved === true || approved === written;
  const description = byMember || checks.length === 0 ? issue.description : '';
  const completed: Completed = !trusted
    ? { checks: checks.map((check) => withhold(check, adviser !== undefined)) }
    : adviser && plan
      ? await completePlan(desk, { subject, checks, description, asked: shipment }, writer)
      : { checks };

  return {
    project: project.id,
    issue: issue.number,
    subject,
    source: `#${issue.number}`,
    title: issue.title,
    words,
    shipment,
    approved: approved === true ? written : approved,
    plan: await keepDocument(blobs, { checks: completed.checks }),
    unready: completed.unready,
    obstacles: problems.slice(0, MAX_OBSTACLES).map(({ at, message }) => clip(`${at}: ${message}`, 400)),
  };
}

/** Steps act in production with the project's accounts, so an outsider's don't run unread, and no model writes any for them. */
function withhold(check: Check, hasModel: boolean): Check {
  const wouldRun = 'steps' in check || (hasModel && check.needs_person === IN_PROSE);
  if (!wouldRun) return check;
  return {
    criterion: check.criterion,
    needs_person:
      "The issue's author is not a project member, so these steps wait for a Developer to read them and comment prove",
  };
}
