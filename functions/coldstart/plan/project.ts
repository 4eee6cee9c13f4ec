import { parse as parseIni } from 'ini';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { BadInput, messageOf } from '../../../shared/input/problem.ts';
import { type DocLine, documentLines } from './document.ts';
import { filesNamed, guideName, readmeIn, type Snapshot, UNREADABLE } from './snapshot.ts';

/** Old manifests have every field in some other shape, and one that we can't read is one that isn't there. */
const optional = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);
const words = z.record(z.string(), z.string().catch('')).catch({});
const groups = z.record(z.string(), z.unknown()).catch({});

const packageSchema = z.object({
  name: optional(z.string()),
  private: optional(z.boolean()),
  packageManager: optional(z.string()),
  scripts: words,
  engines: words,
  volta: words,
  dependencies: words,
  devDependencies: words,
});

const pyprojectSchema = z.object({
  project: optional(
    z.object({
      name: optional(z.string()),
      'requires-python': optional(z.string()),
      'optional-dependencies': groups,
    }),
  ),
  'dependency-groups': groups,
  tool: optional(
    z.object({ poetry: optional(z.object({ name: optional(z.string()), dependencies: words })) }),
  ),
});

const setupCfgSchema = z.object({ metadata: words, options: words });

/** A snapshot, parsed. */
export interface Project extends Snapshot {
  /** The README's lines, then the guides'. */
  docs: DocLine[];
  node?: z.infer<typeof packageSchema>;
  pyproject?: z.infer<typeof pyprojectSchema>;
  setupCfg?: z.infer<typeof setupCfgSchema>;
}

export async function projectOf(snapshot: Snapshot): Promise<Project> {
  function parsed<T>(path: string, parse: (text: string) => unknown, schema: z.ZodType<T>): T | undefined {
    const text = snapshot.texts.get(path);
    try {
      return text === undefined ? undefined : schema.parse(parse(text));
    } catch (error) {
      throw new BadInput(`${path} can't be read: ${messageOf(error).split('\n')[0]}`);
    }
  }
  const readme = readmeIn(snapshot.names);
  const readmeText = snapshot.texts.get(readme ?? '');
  const lacking = snapshot.unread.find(
    (path) => path === readme || /^(package\.json|pyproject\.toml)$/.test(path),
  );
  if (lacking) throw new BadInput(`${lacking} can't be read: it ${UNREADABLE}`);
  const documents: [string, string][] = [
    [readme ?? '', readmeText ?? ''],
    ...filesNamed(snapshot, guideName),
  ];
  return {
    ...snapshot,
    docs: (await Promise.all(documents.map(([path, text]) => documentLines(path, text)))).flat(),
    node: parsed('package.json', JSON.parse, packageSchema),
    pyproject: parsed('pyproject.toml', parseToml, pyprojectSchema),
    setupCfg: parsed('setup.cfg', parseIni, setupCfgSchema),
  };
}

const aboutSetup =
  /install|set ?up|start|requir|prereq|depend|develop|contribut|build|run|test|config|environment|local|hacking|source/i;

/** Whether a line's place in its document says that it is about setting the project up. */
export function isAboutSetup({ source, headings }: DocLine): boolean {
  return guideName.test(source.replace(/:\d+$/, '')) || headings.some((heading) => aboutSetup.test(heading));
}
