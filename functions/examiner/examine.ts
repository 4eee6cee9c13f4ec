import { keepDocument } from '../../shared/blobs/documents.ts';
import { surroundingsOf } from '../../shared/config/config.ts';
import type { Issue } from '../../shared/forge/forge.ts';
import { clip } from '../../shared/input/words.ts';
import { wordsHash } from '../../shared/issue/commands.ts';
import { validateIssue } from '../../shared/issue/validate-issue.ts';
import type { Check } from '../../shared/plan/plan.ts';
import type { Desk } from './desk.ts';

const MAX_OBSTACLES = 20;

/** Reads an issue. Nothing is saved as its plan until the caller decides. */
export async function examine({ project, forge, blobs }: Desk, issue: Issue) {
  const { plan, problems } = validateIssue(issue.description, surroundingsOf(project));
  const checks = plan?.checks ?? [];
  const byMember = (await forge.roleOf(issue.author)) !== 'outsider';
  const written = await keepDocument(blobs, { checks });
  const withheld = byMember ? written : await keepDocument(blobs, { checks: checks.map(withhold) });

  return {
    /** What an approval pins: ticking a checkbox leaves it alone, changing a step doesn't. */
    written,
    /** The fields of the saved plan, given what a Developer has approved. */
    fields: (approved: string | undefined) => ({
      project: project.id,
      issue: issue.number,
      subject: `issue-${issue.number}`,
      source: `#${issue.number}`,
      title: issue.title,
      words: wordsHash(issue.description),
      plan: approved === written ? written : withheld,
      obstacles: problems.slice(0, MAX_OBSTACLES).map(({ at, message }) => clip(`${at}: ${message}`, 400)),
    }),
  };
}

/** Steps act in production with the project's accounts, so an outsider's don't run unread. */
function withhold(check: Check): Check {
  if (!('steps' in check)) return check;
  return {
    criterion: check.criterion,
    needs_person:
      "The issue's author is not a project member, so these steps wait for a Developer to read them and comment prove",
  };
}
