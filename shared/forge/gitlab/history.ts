import * as z from 'zod';
import type { ForgeHistory, Revision } from '../history.ts';
import { type Client, GitLabError, streamOf, unlessMissing } from './client.ts';
import { diffSchema, hunksOf, isWhole } from './diffs.ts';
import type { GitLabProject } from './schema.ts';

const revisionSchema = diffSchema.transform(
  (file): Revision => ({
    before: file.new_file ? undefined : { path: file.old_path, mode: file.a_mode ?? '100644' },
    after: file.deleted_file ? undefined : { path: file.new_path, mode: file.b_mode ?? '100644' },
    hunks: hunksOf(file.diff),
  }),
);
const comparisonSchema = z.object({ diffs: z.array(revisionSchema), compare_timeout: z.boolean().nullish() });
const commitSchema = z.object({
  id: z.string(),
  title: z.string(),
  parent_ids: z.array(z.string()).nullish(),
});

export function gitlabHistory(
  api: Client,
  details: () => Promise<GitLabProject>,
  address: () => Promise<string>,
): ForgeHistory {
  const id = async () => (await details()).id;
  return {
    address,

    async archive(sha) {
      const options = { sha, includeLfsBlobs: false };
      return streamOf(await api.Repositories.showArchive(await id(), options));
    },

    async bytes(commit, path) {
      const file = await unlessMissing(api.RepositoryFiles.show(await id(), path, commit));
      return file && Buffer.from(z.object({ content: z.string() }).parse(file).content, 'base64');
    },

    async mergeBase(one, other) {
      try {
        return z.object({ id: z.string() }).parse(await api.Repositories.mergeBase(await id(), [one, other]))
          .id;
      } catch (error) {
        if (error instanceof GitLabError && [400, 404].includes(error.status)) return undefined;
        throw error;
      }
    },

    async revisions(from, to) {
      const comparison = comparisonSchema.parse(
        await api.Repositories.compare(await id(), from, to, { straight: true }),
      );
      return isWhole(comparison) ? comparison.diffs : undefined;
    },

    async commitsOn(from, to, path) {
      const commits = await api.Commits.all(await id(), {
        refName: `${from}..${to}`,
        path,
        perPage: 10,
        maxPages: 1,
      });
      const start = await address();
      return commitSchema
        .array()
        .parse(commits)
        .filter(({ parent_ids }) => (parent_ids?.length ?? 1) <= 1)
        .map(({ id, title }) => ({ id, title, url: `${start}/-/commit/${id}` }));
    },

    async permalinks(commit) {
      const start = `${await address()}/-/blob/${commit}`;
      return (path, line) => {
        const place = line ? `${/\.(md|rst|adoc)$/i.test(path) ? '?plain=1' : ''}#L${line}` : '';
        return `${start}/${path.toWellFormed().split('/').map(encodeURIComponent).join('/')}${place}`;
      };
    },
  };
}
