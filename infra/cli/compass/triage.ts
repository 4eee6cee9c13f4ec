import { citing } from '../../../functions/compass/notes/words.ts';
import { findingWords } from '../../../functions/compass/triage/note.ts';
import { triage as findCause, type Work } from '../../../functions/compass/triage/triage.ts';
import { git } from '../../../shared/git/git.ts';
import { baseOf } from '../git-diff.ts';
import { readLogFile } from '../log-file.ts';
import type { Invocation } from '../options.ts';
import type { Outcome } from '../terminal.ts';
import { outcomeOf } from './outcome.ts';

/** The repository that the command is run in, if any, and with --base what HEAD has changed. */
async function workHere(invocation: Invocation): Promise<Work> {
  const text = (path: string) => git('.', 'cat-file', 'blob', `HEAD:${path}`).catch(() => undefined);
  if (!invocation.base) return { text, revisions: [] };
  const range = `${await baseOf('.', invocation, 'compass triage')}...HEAD`;
  const plain = ['--no-color', '--no-ext-diff', '--no-textconv', '--no-relative', '--no-prefix'];
  const files = (await git('.', '-c', 'core.quotePath=false', 'diff', ...plain, range, '--')).split(
    /^diff --git /m,
  );
  const revisions = files.flatMap((file) => {
    const [, path, hunks] = /^\+\+\+ (.+?)\t?\n([\s\S]*)/m.exec(file) ?? [];
    return path ? [{ after: { path, mode: '100644' }, hunks }] : [];
  });
  return { text, revisions };
}

export async function triage(file: string, invocation: Invocation): Promise<Outcome> {
  const [log, green] = [
    await readLogFile(file),
    invocation.green ? await readLogFile(invocation.green) : undefined,
  ];
  const finding = await findCause({ log, green }, await workHere(invocation));
  const causes = finding.causes.map(({ kind, firstLine, lastLine, summary, places, command }) => ({
    kind,
    first_line: firstLine,
    last_line: lastLine,
    summary,
    places,
    command,
  }));
  return outcomeOf(
    invocation,
    { causes, whose: finding.whose },
    findingWords({ name: file }, finding, citing()),
  );
}
