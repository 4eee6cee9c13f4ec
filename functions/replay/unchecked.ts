import * as z from 'zod';
import { raiseAlert } from '../../shared/alert/alert.ts';
import { code, md } from '../../shared/note/markdown.ts';
import { type Roll, withResult } from '../../shared/roll/roll.ts';
import { kind, table } from '../../shared/store/table.ts';
import type { Service } from './service.ts';

const ALERT_AT = 3;

/** The run of rolls, up to `last`, in which something could not be checked. */
const streaks = kind(
  'streaks',
  z.object({ project: z.string(), first: z.int(), last: z.int(), length: z.int() }),
  { key: ({ project }) => [project] },
);

/** Not checked changes no issue, so without this a site that we can't see would go unnoticed. */
export async function alertIfUnchecked(service: Service, { sequence, entries }: Roll): Promise<void> {
  const { project, store, blobs } = service;
  const unchecked = entries.filter(({ verdict }) => verdict === 'not_checked');
  const [example] = unchecked;
  const streak = await table(store, streaks).update([project.id], (old) => {
    if (old && old.last >= sequence) return old.last === sequence ? old : undefined;
    if (!example) return old?.length ? { ...old, last: sequence, length: 0 } : undefined;
    return {
      project: project.id,
      first: old?.length ? old.first : sequence,
      last: sequence,
      length: (old?.length ?? 0) + 1,
    };
  });
  if (!example || streak?.length !== ALERT_AT) return;
  const { reason } =
    (await withResult(blobs, example)).checks.find(({ verdict }) => verdict === 'not_checked') ?? {};
  await raiseAlert(
    service,
    project.id,
    `unchecked-${streak.first}`,
    md`**${ALERT_AT} rolls in a row could not check everything.** In roll ${sequence}, ${unchecked.length} of ${entries.length} plans got no verdict${reason ? md`: ${code(reason)}` : md`.`}`,
  );
}
