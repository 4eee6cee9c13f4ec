import { commitCode, md, paragraphs } from '../../../shared/note/markdown.ts';
import { atlasOf } from '../code/atlas.ts';
import { codeTour, lostNote, tourNote } from '../explore/note.ts';
import { tourOf } from '../explore/tour.ts';
import { type Answer, citeAt, type Desk, treeAt } from './desk.ts';

/** `asked` is what followed the command: the word "tour" for a file, and any hint of where to look. */
export async function tourAnswer(
  desk: Desk,
  about: { title: string; description: string; head?: string },
  asked = '',
): Promise<Answer> {
  const { forge } = desk;
  const commit = about.head ?? (await forge.code.head());
  const atlas = await atlasOf(await treeAt(desk, commit));
  const hint = asked.replace(/(^|\s)(--)?(code-?)?tour(\s+file)?(?=\s|$)/gi, '');
  const tour = tourOf(atlas, `${hint.replace(/\s+/g, ' ')} ${about.title}\n${about.description}`);
  const file = tour && hint !== asked ? codeTour(tour, commit) : undefined;
  return {
    text: paragraphs(
      tour ? tourNote(tour, atlas, await citeAt(desk, commit), file) : lostNote(atlas),
      md`As of ${commitCode(commit)}.`,
    ),
    membersOnly: about.head === undefined && !(await forge.exposure()).codeIsPublic,
  };
}
