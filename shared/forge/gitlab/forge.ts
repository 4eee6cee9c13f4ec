import type { Config } from '../../config/config.ts';
import { required } from '../../function/settings.ts';
import { BadInput } from '../../input/problem.ts';
import type { Environment } from '../../secret/secrets.ts';
import type { Forge, Person } from '../forge.ts';
import { gitlabClient, unlessMissing } from './client.ts';
import { gitlabDeploys } from './deploys.ts';
import { gitlabHistory } from './history.ts';
import { roleIn } from './members.ts';
import { gitlabMergeRequests } from './merge-requests.ts';
import { gitlabNotes } from './notes.ts';
import { gitlabRepository } from './repository.ts';
import { gitlabReview } from './review.ts';
import {
  type GitLabProject,
  issueSchema,
  jobSchema,
  personSchema,
  projectSchema,
  tokenSchema,
  uploadSchema,
} from './schema.ts';

export function gitlabForge({ gitlab }: Config, environment: Environment): Forge {
  if (!gitlab) throw new BadInput('The config needs gitlab.url, such as https://gitlab.com');
  const api = gitlabClient(gitlab.url, { token: required(environment, 'PROOF_GITLAB_TOKEN') });

  // What is remembered here lasts for one task, so a project made private is noticed by the next.
  return (project) => {
    let known: Promise<GitLabProject> | undefined;
    let user: Promise<Person> | undefined;
    const details = () => (known ??= api.Projects.show(project.id).then(projectSchema.parse));
    const self = () => (user ??= api.Users.showCurrentUser().then(personSchema.parse));
    const id = async () => (await details()).id;

    const address = async () => `${gitlab.url.replace(/\/+$/, '')}/${(await details()).path_with_namespace}`;

    return {
      ...gitlabDeploys(api, details, project.environment),
      ...gitlabNotes(api, id),
      code: { ...gitlabRepository(api, details), ...gitlabMergeRequests(api, details) },
      history: gitlabHistory(api, details, address),
      review: gitlabReview(api, details, address),
      self,

      async job(job) {
        const found = jobSchema.optional().parse(await unlessMissing(api.Jobs.show(await id(), job)));
        return found && { name: found.name, running: found.status === 'running' };
      },

      async tokenExpiry() {
        const token = tokenSchema.optional().parse(await unlessMissing(api.PersonalAccessTokens.show()));
        return token?.expires_at ?? undefined;
      },

      roleOf: async (person) => roleIn(api, await id(), person),

      async exposure() {
        const { visibility, issues_access_level, repository_access_level, enforce_auth_checks_on_uploads } =
          await details();
        const isOpen = (level: string | null | undefined) =>
          /^(public|internal)$/.test(visibility ?? '') && (level ?? 'enabled') === 'enabled';
        return {
          issuesArePublic: visibility === 'public' && isOpen(issues_access_level),
          othersReadIssues: isOpen(issues_access_level),
          codeIsPublic: isOpen(repository_access_level),
          // A public project serves every upload to anyone, whatever the setting says.
          uploadsNeedLogin: visibility !== 'public' && enforce_auth_checks_on_uploads === true,
        };
      },

      issue: async (number) =>
        issueSchema.optional().parse(await unlessMissing(api.Issues.show(number, { projectId: await id() }))),

      async ownIssues(labels) {
        const newest = {
          authorId: (await self()).id,
          orderBy: 'created_at',
          sort: 'desc',
          perPage: 100,
          ...(labels ? { labels } : { maxPages: 1 }),
        };
        return issueSchema.array().parse(await api.Issues.all({ projectId: await id(), ...newest }));
      },

      async changeIssue(number, { state, addLabels, removeLabels }) {
        await api.Issues.edit(await id(), number, {
          addLabels: addLabels.join(','),
          removeLabels: removeLabels.join(','),
          ...(state && { stateEvent: state === 'open' ? 'reopen' : 'close' }),
        });
      },

      async openIssue({ title, description, labels, confidential }) {
        const created = await api.Issues.create(await id(), title, {
          description: description.source,
          labels: labels.join(','),
          confidential,
        });
        return issueSchema.parse(created);
      },

      async uploadImage(filename, png) {
        const content = new Blob([new Uint8Array(png)], { type: 'image/png' });
        return uploadSchema.parse(await api.Projects.uploadForReference(await id(), { content, filename }))
          .url;
      },
    };
  };
}
