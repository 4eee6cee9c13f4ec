import type { Person, Role } from '../forge.ts';
import { type Client, unlessMissing } from './client.ts';
import { memberSchema } from './schema.ts';

const REPORTER = 20;
const DEVELOPER = 30;

export async function roleIn(api: Client, project: number, person: Person): Promise<Role> {
  const found = await unlessMissing(api.ProjectMembers.show(project, person.id, { includeInherited: true }));
  const { access_level = 0, state } = found ? memberSchema.parse(found) : {};
  if ((state ?? 'active') !== 'active' || access_level < REPORTER) return 'outsider';
  return access_level < DEVELOPER ? 'reporter' : 'developer';
}
