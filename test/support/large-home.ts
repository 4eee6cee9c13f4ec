import { recordHistory } from '../../functions/replay/history.ts';
import { recordStandings } from '../../functions/replay/light-table.ts';
import { keep } from '../../shared/blobs/blobs.ts';
import { keepDocument } from '../../shared/blobs/documents.ts';
import { savedPlans } from '../../shared/issue/records.ts';
import { links } from '../../shared/roll/records.ts';
import { table } from '../../shared/store/table.ts';

const project = 'library/rooms';

/** Fills a home as years of use would. The last `whole` rolls have every plan, the others one, and in the very last a tenth fail. */
export async function fillHome(home, { plans, rolls, whole = 2 }) {
  const { store, blobs } = home;
  const [plan, frame] = [
    await keepDocument(blobs, { checks: [] }),
    await keep(blobs, Buffer.from('frame'), 'png'),
  ];
  const steps = Array.from({ length: 8 }, (_, index) => ({
    sentence: `Click "Button ${index}"`,
    ok: true,
    frame,
    changed: 0.01,
    before: frame,
    overlay: frame,
  }));
  const check = {
    criterion: 'It works',
    verdict: 'held',
    flaky: false,
    signedOut: true,
    steps,
    cleanup: [],
    consoleErrors: [],
    failedRequests: [],
  };
  const result = await keepDocument(blobs, { checks: [check, check, check] });
  const jobs = Array.from({ length: plans }, (_, index) => index + 1).map((issue) => ({
    subject: `issue-${issue}`,
    source: `#${issue}`,
    title: `Feature ${issue}`,
    plan,
    issue,
    shipment: 'deploy-1',
  }));
  for (const job of jobs) await table(store, savedPlans).create({ ...job, project, words: '' });

  let roll = { hash: null };
  for (let sequence = 1; sequence <= rolls; sequence++) {
    const isWhole = sequence > rolls - whole;
    const at = new Date(Date.now() - (rolls - sequence) * 3_600_000).toISOString();
    const entries = jobs.slice(0, isWhole ? plans : 1).map((job) => ({
      ...job,
      verdict: sequence === rolls && job.issue % 10 === 0 ? 'failed' : 'held',
      flaky: false,
      result,
      footprint: { ms: 900, bytes: 0 },
    }));
    const body = {
      project,
      id: `deploy-${sequence}`,
      sequence,
      previous: roll.hash,
      url: 'https://rooms.example',
      commit: 'a'.repeat(40),
      purpose: isWhole ? undefined : 'trial',
      startedAt: at,
      sealedAt: at,
      entries,
    };
    roll = { ...body, hash: (await keepDocument(blobs, body)).slice(0, 64) };
    await table(store, links).create({ project, sequence, roll: roll.id, hash: roll.hash });
    await recordStandings(home, roll);
    await recordHistory(home, roll);
  }
  return roll;
}
