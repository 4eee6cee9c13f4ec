import { type Ending, savedPlans } from '../../shared/issue/records.ts';
import { code, type Markdown, md } from '../../shared/note/markdown.ts';
import { table } from '../../shared/store/table.ts';
import { onlyLabel } from './decide.ts';
import { notices } from './notices.ts';
import { type Office, reconciled, tell } from './office.ts';

/** Says that an issue is no longer replayed, and why. */
export async function reportEnding(office: Office, issue: number, id: string): Promise<void> {
  const { project, store, forge } = office;
  const saved = await table(store, savedPlans).get(project.id, issue);
  const notice = await reconciled(office, await table(store, notices).get(project.id, issue));
  if (saved?.ending?.id !== id || notice?.told?.about === id || !(await forge.issue(issue))) return;

  const { ending, plan, shipment } = saved;
  await tell(
    office,
    issue,
    { about: id, verdict: 'ended', plan, shipment },
    {
      change: { ...onlyLabel(), ...(ending.how === 'accepted' && { state: 'closed' }) },
      note: md`${endingWords(ending)} It is no longer replayed; ${code(`@${(await forge.self()).username} prove`)} brings it back.`,
      membersOnly: false,
    },
  );
}

function endingWords({ how, by, reason }: Ending): Markdown {
  if (how === 'superseded') return md`**Superseded** by !${Number(by.slice(1))}.`;
  const why = reason ? md`: ${code(reason)}` : undefined;
  if (how === 'retired') return md`**Retired** by ${code(by)}${why}.`;
  return md`**Accepted** by ${code(by)}${why}. That is a person's word, not a browser's proof.`;
}
