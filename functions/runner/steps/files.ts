import { basename } from 'node:path/posix';
import { runInNewContext } from 'node:vm';
import type { Response } from 'playwright-core';
import type { StepOf } from '../../../shared/plan/step.ts';
import { textRules } from '../../../shared/plan/text-rules.ts';
import { type Downloaded, MAX_DOWNLOAD_BYTES, tooLarge, whileDownloading } from '../browser/download.ts';
import { textIn } from '../files/file-text.ts';
import { excerpt } from '../looking.ts';
import type { Scene } from '../scene.ts';
import { mismatch, Stop } from '../stop.ts';
import { isNavigating, neverCame } from '../waiting.ts';
import { clickTarget } from './controls.ts';

const { contains, tidy } = textRules();
const PREVIEW_LENGTH = 1200;
const READING_MS = 3000;

export async function download(scene: Scene, { target, as }: StepOf<'download'>): Promise<void> {
  const { visit, stage, timeout } = scene;
  const { latest } = visit.traffic;
  const before = latest.page;

  const file = await whileDownloading(visit, async (arrival) => {
    await clickTarget(scene, target);
    const start = Date.now();
    for (;;) {
      const whole = await arrival.file();
      if (whole) return whole;
      const navigating = isNavigating(visit);
      const answer = latest.page === before ? undefined : latest.page;
      const waited = Date.now() - start;
      if (answer && answer.status() >= 400)
        throw mismatch('a file', `status ${answer.status()} from ${answer.url()}`);
      if (!arrival.hasBegun() && answer && isShownInPlace(answer) && visit.tab().page.url() === answer.url())
        return visit.patiently(shownFile(answer));
      if (arrival.hasBegun() || navigating) {
        if (waited > visit.state.patience)
          throw navigating
            ? neverCame(visit)
            : new Stop('not_checked', `The download did not end within ${visit.state.patience / 1000} s`);
      } else if (waited > timeout)
        throw mismatch('a file', answer ? `the page ${answer.url()}` : 'that the click downloads nothing');
      await visit.nextChange(50);
    }
  });

  stage.values.keepFile(as, file);
  const text = await textIn(file).catch(() => undefined);
  const preview = stage.values.redact(text?.slice(0, 10 * PREVIEW_LENGTH) ?? '').slice(0, PREVIEW_LENGTH);
  scene.card = {
    title: file.name,
    ok: true,
    note: `${file.bytes.length.toLocaleString('en')} bytes`,
    preview,
  };
}

/** A browser shows plain text, JSON and pictures where a visitor would then save them. */
function isShownInPlace(response: Response): boolean {
  return !/html/.test(response.headers()['content-type'] ?? 'html');
}

async function shownFile(response: Response): Promise<Downloaded> {
  if (Number(response.headers()['content-length']) > MAX_DOWNLOAD_BYTES) throw tooLarge();
  const bytes = await response.body();
  if (bytes.length > MAX_DOWNLOAD_BYTES) throw tooLarge();
  return { name: basename(new URL(response.url()).pathname), bytes };
}

export async function fileContains(
  scene: Scene,
  { file: name, text: sought }: StepOf<'file_contains'>,
): Promise<void> {
  const { values } = scene.stage;
  const file = values.file(name);
  const text = await textIn(file);
  const ok = contains(text, sought);
  const found = ok ? `"${sought}"` : excerpt(values.redact(tidy(text.slice(0, 100_000))), sought);
  scene.card = { title: file.name, ok, expected: `"${sought}"`, found };
  if (!ok) throw mismatch(`"${sought}" in ${file.name}`, found);
}

export async function calendarEvent(scene: Scene, step: StepOf<'calendar_event'>): Promise<void> {
  const { values, locale } = scene.stage;
  const file = values.file(step.file);
  // The calendar libraries take longer to load than most checks take to run.
  const { judgeCalendar } = await import('../files/calendar.ts');
  const { ok, expected, found } = withinDeadline(file, () =>
    judgeCalendar(new TextDecoder().decode(file.bytes), step, locale),
  );
  scene.card = { title: file.name, ok, expected, found, note: `Times are in ${step.time_zone}` };
  if (!ok) throw mismatch(`an event at ${expected} in ${step.time_zone}`, found);
}

/** A rule that never comes true, such as every 31 February, would be followed for ever. */
function withinDeadline<T>({ name }: Downloaded, read: () => T): T {
  try {
    return runInNewContext('read()', { read }, { timeout: READING_MS });
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw timedOut ? new Stop('needs_person', `${name} could not be read in ${READING_MS / 1000} s`) : error;
  }
}
