import { type Context, Hono } from 'hono';
import * as z from 'zod';
import { bodyOf, found, paged, person } from './replies.ts';
import { type Note, type Noteable, type State, users } from './state.ts';
import { addNote, interpret } from './writing.ts';

const noteEdit = z.strictObject({ body: z.string().min(1).max(1_000_000) });
const newNote = noteEdit.extend({ internal: z.boolean().optional() });

/** The notes of an issue or of a merge request. */
export function notesApi(state: State, threadIn: (context: Context) => Noteable): Hono {
  const noteJson = ({ author, ...note }: Note) => ({ ...note, author: person(author) });
  const noteIn = (context: Context) =>
    found(threadIn(context).notes.find(({ id }) => id === Number(context.req.param('note'))));
  return new Hono()
    .get('/', (context) => paged(context, threadIn(context).notes.map(noteJson).reverse()))
    .get('/:note', (context) => context.json(noteJson(noteIn(context))))
    .post('/', async (context) => {
      const { body, internal } = await bodyOf(context, newNote);
      const note = addNote(state, threadIn(context), users.bot, body, internal);
      return note ? context.json(noteJson(note), 201) : context.json({ commands_changes: {} }, 202);
    })
    .put('/:note', async (context) => {
      const note = noteIn(context);
      note.body = interpret(state, threadIn(context), users.bot, (await bodyOf(context, noteEdit)).body);
      return context.json(noteJson(note));
    });
}
