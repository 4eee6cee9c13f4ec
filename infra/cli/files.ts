import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BadInput, messageOf, problemLine } from '../../shared/input/problem.ts';
import { readTextFile } from '../../shared/input/text-file.ts';
import { issueExtension, planExtension, validateFile } from '../../shared/issue/validate-file.ts';
import { refused, type Validation } from '../../shared/plan/review-plan.ts';
import type { Surroundings } from '../../shared/plan/review-steps.ts';
import type { Invocation } from './options.ts';
import { DEFAULT_CONFIG, DEFAULT_HOME } from './project.ts';

export type Validated = Validation & { file: string };

/** What lives among plans without being one. */
const bystander = /^(\..*|node_modules|readme\.md|proof\.yml)$/i;

/** The files given, and the plans and issues in the folders given, each once. */
export function filesIn({ operands, config = DEFAULT_CONFIG, home = DEFAULT_HOME }: Invocation): string[] {
  const ours = [resolve(config), resolve(home)];
  const under = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true })
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const path = join(folder, entry.name);
        if (bystander.test(entry.name) || ours.includes(resolve(path))) return [];
        if (entry.isDirectory()) return under(path);
        return planExtension.test(path) || issueExtension.test(path) ? [path] : [];
      });

  const files = operands.flatMap((path) => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
    const found = under(path);
    if (found.length === 0) throw new BadInput(`${path}: has no .json, .yml, .yaml or .md file in it`);
    return found;
  });
  return [...new Map(files.map((file) => [resolve(file), file])).values()];
}

export async function validated(file: string, site: Surroundings): Promise<Validated> {
  try {
    return { file, ...(await validateFile(file, readTextFile(file), site)) };
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    return { file, ...refused('the file', messageOf(error)) };
  }
}

export function findingsIn({ file, problems, warnings }: Validated): string[] {
  return [...problems, ...warnings.map(({ at, message }) => ({ at, message: `warning: ${message}` }))].map(
    (problem) => problemLine(file, problem),
  );
}
