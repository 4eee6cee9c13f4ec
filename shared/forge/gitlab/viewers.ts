import * as z from 'zod';
import type { Viewers } from '../forge.ts';
import { GitLabError, gitlabClient } from './client.ts';
import { roleIn } from './members.ts';
import { personSchema, projectSchema } from './schema.ts';

async function unlessHidden<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof GitLabError && [403, 404].includes(error.status)) return undefined;
    throw error;
  }
}

/** Asks GitLab as the viewer, so its own rules decide and none is copied here. */
export function gitlabViewers(url: string): Viewers {
  return (token) => {
    const api = gitlabClient(url, token ? { oauthToken: token } : {});
    const self = async () => personSchema.parse(await api.Users.showCurrentUser());
    return {
      self,
      async standing(project) {
        const found = projectSchema.optional().parse(await unlessHidden(api.Projects.show(project)));
        if (!found) return 'stranger';
        const role = token && (await unlessHidden(roleIn(api, found.id, await self())));
        return role && role !== 'outsider' ? 'member' : 'visitor';
      },
      async visibleIssues(projectId, iids) {
        const found = await unlessHidden(
          api.Issues.all({ projectId, iids, scope: 'all', perPage: 100, maxPages: 1 }),
        );
        return z
          .array(z.object({ iid: z.int() }))
          .parse(found ?? [])
          .map(({ iid }) => iid);
      },
    };
  };
}
