import * as z from 'zod';
import { jobSchema } from '../../shared/roll/roll.ts';
import { verdictSchema } from '../../shared/roll/verdict.ts';
import { kind } from '../../shared/store/table.ts';

const told = jobSchema.pick({ plan: true, shipment: true, obstacles: true }).extend({
  /** The roll or the ending, as the note's marker names it. */
  about: z.string(),
  verdict: z.union([verdictSchema, z.literal(['ended', 'pending'])]),
});

const noticeSchema = z.object({
  project: z.string(),
  issue: z.int(),
  /** What our last note on the issue said. */
  told: told.optional(),
  /** Set before GitLab is touched and cleared after, so that a crash in between is noticed. With `onlyWords`, state and labels stay as they are. */
  telling: told.extend({ onlyWords: z.boolean().optional() }).optional(),
  /** Its regression is listed in an incident issue. */
  inIncident: z.boolean().optional(),
});

export const notices = kind('notices', noticeSchema, { key: ({ project, issue }) => [project, issue] });

export type Told = z.infer<typeof told>;
export type Notice = z.infer<typeof noticeSchema>;
