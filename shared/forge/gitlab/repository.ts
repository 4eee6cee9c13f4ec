import * as z from 'zod';
import type { ForgeCode } from '../code.ts';
import { type Client, GitLabError, unlessMissing } from './client.ts';
import type { GitLabProject } from './schema.ts';

const MAX_FILE_BYTES = 256 * 1024;

const commitId = z.object({ id: z.string() });
const fileSchema = z.object({ size: z.number(), content: z.string() });
const treeSchema = z.array(z.object({ path: z.string(), type: z.string(), mode: z.string() }));

export type Repository = Pick<
  ForgeCode,
  'head' | 'branchHead' | 'defaultBranch' | 'names' | 'paths' | 'text' | 'pipelineFile' | 'commit'
>;

export function gitlabRepository(api: Client, details: () => Promise<GitLabProject>): Repository {
  const id = async () => (await details()).id;
  return {
    async head() {
      const branch = await api.Branches.show(await id(), (await details()).default_branch);
      return z.object({ commit: commitId }).parse(branch).commit.id;
    },

    async branchHead(name) {
      const branch = await unlessMissing(api.Branches.show(await id(), name));
      return z.object({ commit: commitId }).optional().parse(branch)?.commit.id;
    },

    defaultBranch: async () => (await details()).default_branch,

    async names(ref, path) {
      const options = { ref, ...(path && { path }), perPage: 100, maxPages: 20 };
      const tree = await unlessMissing(api.Repositories.allRepositoryTrees(await id(), options));
      return treeSchema.parse(tree ?? []).map((entry) => entry.path.replace(/.*\//, ''));
    },

    async paths(ref) {
      const options = { ref, recursive: true, perPage: 100, maxPages: 20 };
      const tree = treeSchema.parse(await api.Repositories.allRepositoryTrees(await id(), options));
      return tree
        .filter(({ type, mode }) => type === 'blob' && mode.startsWith('100'))
        .map(({ path }) => path);
    },

    async text(commit, path) {
      const file = fileSchema
        .optional()
        .parse(await unlessMissing(api.RepositoryFiles.show(await id(), path, commit)));
      if (!file || file.size > MAX_FILE_BYTES) return undefined;
      const bytes = Buffer.from(file.content, 'base64');
      const text = bytes.toString();
      // Only what can be written back byte for byte.
      return !text.includes('\0') && Buffer.from(text).equals(bytes) ? text : undefined;
    },

    pipelineFile: async () => (await details()).ci_config_path || '.gitlab-ci.yml',

    async commit({ branch, base, message, files, created }) {
      const actions = Object.entries(files).map(([filePath, text]) => ({
        action: created?.includes(filePath) ? ('create' as const) : ('update' as const),
        filePath,
        encoding: 'base64',
        content: Buffer.from(text).toString('base64'),
      }));
      try {
        return commitId.parse(
          await api.Commits.create(
            await id(),
            branch,
            message,
            actions,
            base ? { startSha: base, force: true } : {},
          ),
        ).id;
      } catch (error) {
        // A push rule that objects is answered with 400.
        if (error instanceof GitLabError && [400, 403].includes(error.status)) return undefined;
        throw error;
      }
    },
  };
}
