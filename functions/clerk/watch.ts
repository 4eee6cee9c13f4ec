import { type Alarm, raiseAlert } from '../../shared/alert/alert.ts';
import type { Project } from '../../shared/config/config.ts';
import { installedAt } from '../../shared/config/installation.ts';
import type { ForgeProject } from '../../shared/forge/forge.ts';
import { code, md } from '../../shared/note/markdown.ts';
import { latestNight, NIGHTLY_AT, nights } from '../../shared/roll/nights.ts';
import { table } from '../../shared/store/table.ts';

const HOUR_MS = 60 * 60_000;
const NIGHT_GRACE_HOURS = 4;
/** The days before a token expires on which that is said. */
const WARNING_DAYS = [1, 7, 30];

/** Looks for what goes wrong by nothing happening. The sweep asks for it, so it doesn't depend on the nightly clock. */
export async function keepWatch(
  alarm: Alarm,
  project: Project,
  forge: ForgeProject,
  now: number,
): Promise<void> {
  const { id, time_zone } = project;
  const due = latestNight(now - NIGHT_GRACE_HOURS * HOUR_MS, time_zone);
  const night = await table(alarm.store, nights).get(id);
  const missed = !night || night.date < due || (night.date === due && night.unfinished);
  if (missed && latestNight(await installedAt(alarm.store, id), time_zone) < due)
    await raiseAlert(
      alarm,
      id,
      `night-${due}`,
      md`**The nightly roll was missed.** It was due at ${code(`${due} ${NIGHTLY_AT} ${time_zone}`)}, and has not ${night?.date === due ? md`ended` : md`started`} ${NIGHT_GRACE_HOURS} hours later.`,
    );

  const expiry = await forge.tokenExpiry();
  const warning = expiry && WARNING_DAYS.find((days) => Date.parse(expiry) - now <= days * 24 * HOUR_MS);
  if (expiry && warning)
    await raiseAlert(
      alarm,
      id,
      `token-${expiry}-${warning}`,
      md`**The GitLab token expires on ${code(expiry)}.** Replace \`PROOF_GITLAB_TOKEN\` before then, or no deploy will be checked.`,
    );
}
