import { BadInput } from '../../shared/input/problem.ts';

export const options = {
  url: { type: 'string', takes: 'URL', does: "the site (default: the project's url)" },
  commit: { type: 'string', takes: 'SHA', does: 'the commit that the site must name, before and after' },
  wait: { type: 'string', takes: 'SECONDS', does: 'how long to wait for that commit (default 0)' },
  timeout: { type: 'string', takes: 'MS', does: 'how long a step waits (default 5000)' },
  concurrency: { type: 'string', takes: 'N', does: 'checks at once (default: three a core, at most 12)' },
  junit: { type: 'string', takes: 'FILE', does: 'also write a JUnit report there' },
  account: { type: 'string', takes: 'NAME', does: 'sign in first, as an account in the config' },
  base: { type: 'string', takes: 'REF', does: 'the branch or commit that HEAD is compared with' },
  gitlab: { type: 'string', takes: 'URL', does: "the GitLab instance (default: the git remote's)" },
  environment: { type: 'string', takes: 'NAME', does: "GitLab's name for production (default production)" },
  webhook: { type: 'string', takes: 'URL', does: "our webhook's address" },
  host: { type: 'string', takes: 'ADDRESS', does: 'where the webhook listens (default 127.0.0.1)' },
  port: { type: 'string', takes: 'N', does: 'the port (default: PORT or 8080 for serve, 8081 for board)' },
  'board-port': { type: 'string', takes: 'N', does: "the board's port, on loopback (default: the next one)" },
  board: { type: 'string', takes: 'URL', does: "ask a service's board, in place of the home" },
  issue: { type: 'string', takes: 'FILE', does: 'the issue to explore' },
  about: { type: 'string', takes: 'WORDS', does: 'what to explore, in place of an issue' },
  tour: { type: 'string', takes: 'FILE', does: 'also write the tour there, for CodeTour' },
  skills: { type: 'string', takes: 'WORDS', does: 'what the newcomer knows, such as "python, tests"' },
  green: { type: 'string', takes: 'LOG', does: 'a passing log of the same job, whose lines are set aside' },
  markdown: { type: 'boolean', takes: '', does: 'print the note as GitLab would get it' },
  write: { type: 'boolean', takes: '', does: 'write the files into the folder' },
  once: { type: 'boolean', takes: '', does: 'end after the last scene' },
  json: { type: 'boolean', takes: '', does: 'print one JSON value, and nothing else' },
  home: { type: 'string', takes: 'DIR', does: 'where state is kept (default .proof)' },
  config: { type: 'string', takes: 'FILE', does: 'the config (default proof.yml, if there is one)' },
  project: { type: 'string', takes: 'ID', does: 'which project, if the config has several' },
  help: { type: 'boolean', short: 'h', takes: '', does: 'show this' },
  version: { type: 'boolean', takes: '', does: 'show the version' },
} as const;

export type Option = keyof typeof options;
export type Invocation = {
  [O in Option]?: (typeof options)[O]['type'] extends 'string' ? string : boolean;
} & {
  operands: string[];
};

export function wholeNumber(
  option: string,
  written: string | undefined,
  least: number,
  most: number,
): number | undefined {
  if (written === undefined) return undefined;
  if (/^\d+$/.test(written) && Number(written) >= least && Number(written) <= most) return Number(written);
  throw new BadInput(`${option} must be a whole number from ${least} to ${most}, not "${written}"`);
}
