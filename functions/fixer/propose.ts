import * as z from 'zod';
import { pathMatcher } from '../../shared/config/paths.ts';
import { pipelineFiles, protection } from '../../shared/fix/protected.ts';
import type { FileChange } from '../../shared/forge/code.ts';
import { clip } from '../../shared/input/words.ts';
import { converse } from '../../shared/model/conversation.ts';
import { type Model, ModelGaveUp } from '../../shared/model/model.ts';
import type { Walked } from '../../shared/roll/roll.ts';
import { REDACTED } from '../../shared/secret/redact.ts';
import { applyEdits, editsSchema, fingerprintOf } from './edits.ts';
import type { Workshop } from './workshop.ts';

const MAX_ANSWERS = 6;
const FIRST_FILES = 3;
const MAX_FILE = 40_000;
const MAX_HUNKS = 4000;
const MAX_PATHS = 600;

/** These never go to a model. */
const holdsSecrets = pathMatcher([
  '.env*',
  '*.env',
  '*.{pem,key,p12,pfx,jks,tfvars,tfstate}',
  '*{secret,credential}*',
  'id_*',
  '.{npmrc,netrc,pypirc}',
]);

const INSTRUCTIONS = `A feature has shipped, and a real browser has found that it doesn't work in production. Propose the smallest edit to the application's code that makes it work. The check is right: never special-case it.

You are given the failure, the diff that shipped the feature, some files, and the paths of others. Answer in one of three ways.

1. {"read": ["path", ...]} shows you up to 4 more files.
2. {"edits": [{"path": "...", "find": "...", "replace": "..."}], "why": "one or two sentences"}. "find" is text that occurs exactly once in a file that you have been shown.
3. {"cannot": "one sentence"}, if you don't see the cause.

Stay within 3 files and 40 changed lines. Tests, plans, the pipeline, dependency manifests and lock files can't be changed.`;

const answerSchema = z.union([
  z.object({ edits: editsSchema, why: z.string().default('') }),
  z.object({ read: z.array(z.string()).min(1).max(4) }),
  z.object({ cannot: z.string() }),
]);

export interface Proposal {
  base: string;
  files: Record<string, string>;
  why: string;
  fingerprint: string;
}

export interface Evidence {
  walked: Walked;
  suspects: FileChange[];
  /** The fingerprints of the earlier fixes. */
  tried: string[];
}

/** Has the model propose an edit that applies and touches nothing protected. Throws ModelGaveUp if it has none. */
export async function propose(
  { project, forge: { code } }: Workshop,
  model: Model,
  { walked, suspects, tried }: Evidence,
): Promise<Proposal> {
  const base = await code.head();
  const paths = (await code.paths(base)).filter((path) => !holdsSecrets(path));
  const isProtected = protection(
    project.guard.protect,
    await pipelineFiles(await code.pipelineFile(), (path) => code.text(base, path)),
  );
  const shipped = suspects
    .filter((change) => !change.oddity && !change.paths.some(holdsSecrets))
    .map(({ paths, hunks = '' }) => ({ path: paths.at(-1) ?? '', hunks }));
  const known = new Set([...paths, ...shipped.map(({ path }) => path)]);
  const shown = new Map<string, string>();

  async function show(wanted: string[]) {
    const files = wanted.map(async (path) => {
      const text = known.has(path) ? await code.text(base, path) : undefined;
      if (text !== undefined) shown.set(path, text);
      return { path, text: text === undefined ? null : clip(text, MAX_FILE) };
    });
    return { files: await Promise.all(files) };
  }

  const conversation = converse(model, INSTRUCTIONS, MAX_ANSWERS);
  let answer = await conversation.ask(
    {
      failure: failureOf(walked),
      shipped: shipped.slice(0, 10).map(({ path, hunks }) => ({ path, diff: clip(hunks, MAX_HUNKS) })),
      ...(await show(shipped.slice(0, FIRST_FILES).map(({ path }) => path))),
      paths: paths.slice(0, MAX_PATHS),
    },
    answerSchema,
  );
  let lastProblem = '';
  while (!('cannot' in answer)) {
    if ('read' in answer) {
      answer = await conversation.ask(await show(answer.read), answerSchema);
      continue;
    }
    const applied = applyEdits(answer.edits, shown, isProtected);
    let problems = 'problems' in applied ? applied.problems : [];
    if ('files' in applied) {
      const fingerprint = fingerprintOf(applied.files, shown);
      if (tried.includes(fingerprint)) problems = ['that fix has been tried, and did not help'];
      else if (answer.edits.some(({ replace }) => replace.includes(REDACTED)))
        problems = ['the new text holds a redacted secret'];
      else return { base, files: applied.files, why: clip(answer.why, 600), fingerprint };
    }
    lastProblem = `The model's edit was refused: ${problems[0]}. `;
    answer = await conversation.reject(problems, answerSchema);
  }
  throw new ModelGaveUp(`${lastProblem}The model says: ${clip(answer.cannot, 300)}`);
}

/** Not the title: an outsider can change that after a Developer has approved the criteria. */
function failureOf({ checks }: Walked) {
  const failed = checks.filter(({ verdict }) => verdict === 'failed').slice(0, 3);
  return failed.map(({ criterion, steps, reason, address, consoleErrors, failedRequests }) => ({
    criterion,
    steps: steps.map(({ sentence }) => sentence),
    reason,
    address,
    consoleErrors,
    failedRequests,
  }));
}
