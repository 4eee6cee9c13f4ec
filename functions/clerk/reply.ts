import { code, type Markdown, md } from '../../shared/note/markdown.ts';
import { ensureNote, markedNote } from '../../shared/note/marked.ts';
import { pauseOf, pauseWords } from '../../shared/pause/pause.ts';
import type { TaskAbout } from '../../shared/queue/queue.ts';
import type { Office } from './office.ts';

type Reply = TaskAbout<'clerk', 'reply'>;

/** Answers a comment about pausing or traffic, once. */
export async function reply(office: Office, { thread, note, answer }: Reply): Promise<void> {
  const about = `reply-${note}`;
  if (await markedNote(office.forge, thread, about)) return;
  await ensureNote(office.forge, thread, { about, text: await wordsFor(office, answer), membersOnly: false });
}

async function wordsFor({ project, store, forge }: Office, answer: Reply['answer']): Promise<Markdown> {
  const { username } = await forge.self();
  const comment = (words: string) => code(`@${username} ${words}`);
  switch (answer) {
    case 'pause': {
      const pause = await pauseOf(store, project.id);
      return pause
        ? md`**Paused.** ${pauseWords(pause, project.time_zone)}. Nothing is merged, and nothing is rolled back unasked. Rolls go on. Comment ${comment('resume')} to end it.`
        : md`**Resumed.** Merges and rollbacks follow their policies again.`;
    }
    case 'unclear':
      return md`**Nothing was done.** To move traffic, comment ${comment('rollback')} or ${comment('rollback undo')} with no other words on that line.`;
    case 'off':
      return md`**Nothing was done.** Rollback is off: \`proof.yml\` names no \`rollback.service\` for this project.`;
    case 'under-way':
      return md`**Nothing was done.** A rollback is in force or under way already. ${comment('rollback undo')} ends it.`;
    case 'no-deploy':
      return md`**Nothing was done.** GitLab lists no deploy to roll back.`;
    case 'not-pinned':
      return md`**Nothing was done.** Traffic is not pinned by a rollback of ours, so there is nothing to undo.`;
  }
}
