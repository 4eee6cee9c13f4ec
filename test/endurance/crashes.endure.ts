import { expect, test } from 'vitest';
import { verify } from '../../functions/replay/verify.ts';
import { googleError } from '../../infra/demo/google/run-api.ts';
import { provenOnCloudRun } from '../support/rollback.ts';

test.for([false, true])(
  'a crash at any write of a rollback (after it took effect: %s): one move, finished on retry',
  async (afterwards) => {
    // One service for all, with a bad deploy and its fix for each write.
    const { deployWith, crash, google, gitlab, issue, live, run, store, blobs, pages } =
      await provenOnCloudRun();
    google.interruptions.push({ request: /operations/, answer: googleError(403, 'No'), lasting: true });
    let writes = 0;
    for (let crashed = true; crashed; writes++) {
      const good = live();
      [issue.notes.length, google.trafficUpdates.length, pages.length] = [0, 0, 0];
      Object.assign(crash, { writes, afterwards });
      await deployWith({ A: 'failed' });
      const [during, moves] = [live(), google.trafficUpdates.filter(([{ revision }]) => revision).length];
      await deployWith();
      crashed = crash.writes < 0;
      crash.writes = -1;
      const notes = gitlab.botNotes(issue).map(({ body }) => /\*\*(.*?)\.?\*\*/.exec(body)[1]);
      expect([during, moves, live(), run.state.traffic, notes.toSorted()], `write ${writes}`).toEqual([
        good,
        1,
        good + 2,
        [{ percent: 100 }],
        ['Holds now', 'Pin released', 'Regressed', 'Rolled back'],
      ]);
      expect(pages.join()).toMatch(/Rolled back[\s\S]*Pin released/);
    }
    expect([writes > 80, (await verify(store, blobs)).problems]).toEqual([true, []]);
  },
);
