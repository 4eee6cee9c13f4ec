import type { ForgeProject } from '../forge.ts';
import type { Thread } from '../thread.ts';
import { type Client, unlessMissing } from './client.ts';
import { noteSchema } from './schema.ts';

type Notes = Pick<ForgeProject, 'note' | 'notes' | 'addNote' | 'editNote'>;

export function gitlabNotes(api: Client, id: () => Promise<number>): Notes {
  const notesOn = ({ on }: Thread) => (on === 'issue' ? api.IssueNotes : api.MergeRequestNotes);
  return {
    note: async (thread, note) =>
      noteSchema
        .optional()
        .parse(await unlessMissing<unknown>(notesOn(thread).show(await id(), thread.number, note))),

    notes: async (thread) =>
      noteSchema
        .array()
        .optional()
        .parse(
          await unlessMissing<unknown>(notesOn(thread).all(await id(), thread.number, { perPage: 100 })),
        ),

    async addNote(thread, body, { membersOnly }) {
      const options = membersOnly ? { internal: true } : {};
      const posting = notesOn(thread).create(await id(), thread.number, body.source, options);
      return (await unlessMissing<unknown>(posting)) !== undefined;
    },

    async editNote(thread, note, body) {
      await notesOn(thread).edit(await id(), thread.number, note, { body: body.source });
    },
  };
}
