import { basename, extname } from 'node:path';
import { type Validation, validatePlan } from '../plan/review-plan.ts';
import type { Surroundings } from '../plan/review-steps.ts';

export const issueExtension = /\.(md|markdown)$/i;
export const planExtension = /\.(json|ya?ml)$/i;

/** Validates a plan or, if the name says Markdown, an issue. */
export async function validateFile(file: string, content: string, site: Surroundings): Promise<Validation> {
  if (!issueExtension.test(file)) return validatePlan(content, basename(file, extname(file)), site);
  // The Markdown parser loads only for those who need it.
  const { validateIssue } = await import('./validate-issue.ts');
  return validateIssue(content, site);
}

export function validationReport<File extends Validation & { file: string }>(files: File[]) {
  return { valid: files.every(({ problems }) => problems.length === 0), files };
}
