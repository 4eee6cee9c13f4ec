import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { users } from '../../infra/demo/gitlab/state.ts';
import { sqliteQueue } from '../../shared/queue/sqlite.ts';
import { projectFiles } from '../simulation/world/project.ts';
import { logOf, manifest, readme, startColdStart } from '../support/coldstart.ts';
import { edit } from '../support/fixing.ts';
import { criteria } from '../support/service.ts';

const PASSAGE = 'The librarian gets a text message';

function model({ matter }) {
  if (matter.startsWith('{"description"')) return { criteria: [PASSAGE] };
  return matter.startsWith('{"failure"') ? edit('right') : { cannot: 'It arrives on a phone.' };
}

/** Real images, and small ones. */
async function withPngs({ runner }) {
  const png = (background) =>
    sharp({ create: { width: 64, height: 36, channels: 3, background } })
      .png()
      .toBuffer();
  const [held, other] = [await png('green'), await png('red')];
  const { walk } = runner;
  runner.walk = async (request) => {
    const attempt = await walk(request);
    return { ...attempt, frames: [(attempt.verdict === 'held' ? held : other).toString('base64')] };
  };
}

/** Takes the real handlers through a history that leaves a record of every kind, and saves their home in a folder. */
export async function writeHome(folder) {
  const files = { 'README.md': readme('You need Node 14.'), 'package.json': manifest() };
  const service = await startColdStart(files, { model, rollback: {}, guard: { merge: true }, compass: {} });
  const { gitlab, production, parts, merge, deploy, drain, comment, night, ship } = service;
  await withPngs(parts);

  const [ticket, calendar, prose] = [
    gitlab.openIssue('Booking a room shows a ticket', criteria('Ticket')),
    gitlab.openIssue('A booking can be added to a calendar', criteria('Calendar')),
    gitlab.openIssue('Text the librarian', `The desk unlocks the room. ${PASSAGE}.`),
  ];
  merge(ticket);
  merge(calendar, { edits: { 'src/a.js': 'const a = wrong;\n' } });
  merge(prose);
  await deploy({ bugs: { Calendar: 'failed' } });
  await drain(() => true);
  await gitlab.send(gitlab.test(gitlab.state.mergeRequests.at(-1)));
  await drain();
  await deploy();

  // One deploy is rolled back, the next is kept from going live, and the third releases the pin.
  for (const bugs of [{ Ticket: 'failed' }, { Ticket: 'failed' }, {}]) {
    merge();
    await deploy({ bugs });
  }
  await comment(await ship(criteria('Opening hours')), users.developer, '@proof-bot accept Seen at the desk');

  await service.say('verify');
  await service.finish(logOf(2, 'ReferenceError: structuredClone is not defined'));
  await service.finish(logOf(2));

  merge(undefined, { edits: projectFiles });
  await comment(ticket, users.developer, '@proof-bot discover');
  await comment(ticket, users.outsider, '@proof-bot help');

  await comment(ticket, users.developer, '@proof-bot pause');
  production.faults.Ticket = 'not_checked';
  await night();
  production.faults = { Calendar: 'failed' };
  await night();

  const project = 'library/rooms';
  await parts.queue.enqueue('examiner', { about: 'deploy', project: 'library/removed', deploy: 1 });
  await drain();
  const queue = sqliteQueue(service.database);
  await queue.enqueue('clerk', { about: 'watch', project, hour: '2027-02-12T09', turn: 0 });
  await queue.enqueue('replay', { about: 'night', project, date: '2027-02-12', turn: 2 });
  await queue.enqueue('examiner', { about: 'edit', project, issue: ticket.iid, delivery: 'a1b2c3' });
  await queue.enqueue('compass', { about: 'sweep', project, reason: '2027-02-12T09', turn: 0 });

  service.database.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
  mkdirSync(folder, { recursive: true });
  for (const name of ['proof.db', 'blobs'])
    cpSync(join(service.paths.root, name), join(folder, name), { recursive: true });
}
