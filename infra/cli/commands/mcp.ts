import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import pLimit from 'p-limit';
import * as z from 'zod';
import { STEP_REFERENCE } from '../../../functions/examiner/draft/instructions.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { sha256 } from '../../../shared/blobs/blobs.ts';
import { originsOf } from '../../../shared/config/config.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { homePaths } from '../../local/home.ts';
import type { Invocation } from '../options.ts';
import { configOf, DEFAULT_HOME, projectOf } from '../project.ts';
import { exitStatus, type Outcome } from '../terminal.ts';
import outline from './outline.ts';
import retire from './retire.ts';
import run from './run.ts';
import validate from './validate.ts';

const MAX_FRAMES = 3;

const url = z
  .string()
  .optional()
  .describe('The site. It may be left out if the server was started with one.');
const source = {
  plan: z
    .string()
    .max(1_000_000)
    .optional()
    .describe('A plan in JSON or YAML: a list of steps, or {checks: [{criterion, steps}]}'),
  issue: z
    .string()
    .max(1_000_000)
    .optional()
    .describe("An issue's Markdown, with steps as sentences under its acceptance criteria"),
  path: z.string().optional().describe('A file or folder of plans or issues'),
};
type Source = z.infer<z.ZodObject<typeof source>>;

const failures = z.object({
  plans: z.array(
    z.object({
      checks: z.array(
        z.object({ steps: z.array(z.object({ ok: z.boolean(), frame: z.string().nullable() })) }),
      ),
    }),
  ),
});

/** The commands outline, validate and run, as tools for an agent. */
export default async function mcp(invocation: Invocation): Promise<Outcome> {
  const config = configOf(invocation);
  const site = config || invocation.url ? projectOf(config, invocation) : undefined;
  // An agent reads pages that could tell it anything, so secrets go only to a site that a person has named.
  if (!site)
    for (const name of Object.keys(process.env))
      if (name.startsWith('PROOF_SECRET_')) delete process.env[name];
  const inTurn = pLimit(1);

  function onSite(address: string | undefined): string | undefined {
    if (site && address && !originsOf(site).includes(URL.parse(address, site.url)?.origin ?? ''))
      throw new BadInput(`This server works on ${site.url} only`);
    return address && site ? new URL(address, site.url).href : (address ?? site?.url);
  }

  function fileOf({ plan, issue, path }: Source): string {
    if ([plan, issue, path].filter((given) => given !== undefined).length !== 1)
      throw new BadInput('Give one of plan, issue and path');
    if (path !== undefined) return path;
    const folder = join(homePaths(invocation.home ?? DEFAULT_HOME).root, 'from-agents');
    const text = plan ?? issue ?? '';
    const file = join(folder, `${sha256(text).slice(0, 12)}.${plan === undefined ? 'md' : 'yml'}`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, text);
    return file;
  }

  async function runSource({
    url,
    commit,
    ...given
  }: Source & { url?: string; commit?: string }): Promise<CallToolResult> {
    const asked = { ...invocation, url: onSite(url), commit, operands: [fileOf(given)] };
    const outcome = await run(asked);
    // An agent's own tries are not for the light table. One that did not hold was never on it.
    if (given.path === undefined && outcome.status === exitStatus.fine) await retire(asked);
    const stopped = failures
      .safeParse(outcome.json)
      .data?.plans.flatMap(({ checks }) =>
        checks.flatMap(({ steps }) => steps.flatMap(({ ok, frame }) => (!ok && frame) || [])),
      );
    const frames = (stopped ?? []).slice(0, MAX_FRAMES).map((frame) => ({
      type: 'image' as const,
      mimeType: 'image/png',
      data: readFileSync(frame, 'base64'),
    }));
    return {
      content: [...asResult(outcome).content, ...frames],
      isError: outcome.status === exitStatus.badInput,
    };
  }

  serveStdio(() => {
    const server = new McpServer(
      { name: manifest.name, version: manifest.version },
      { instructions: STEP_REFERENCE },
    );
    server.registerTool(
      'outline',
      {
        description:
          "A page's roles, names and labels, by which steps name their targets. It never gives a field's value.",
        inputSchema: z.object({
          url: z.string().describe('An address, or a path on the site'),
          account: z.string().optional(),
        }),
        annotations: { readOnlyHint: true },
      },
      ({ url, account }) =>
        inTurn(async () => {
          const outcome = await outline({ ...invocation, account, operands: [onSite(url) ?? url] });
          return { ...asResult(outcome), isError: outcome.status !== exitStatus.fine };
        }),
    );
    server.registerTool(
      'validate',
      {
        description: `Lists every problem in a plan or an issue, with no browser.\n\n${STEP_REFERENCE}`,
        inputSchema: z.object(source),
        annotations: { readOnlyHint: true },
      },
      async (given) => asResult(await validate({ ...invocation, operands: [fileOf(given)] })),
    );
    server.registerTool(
      'run',
      {
        description:
          "Walks a plan or an issue in a real browser, and gives each check's verdict, with the frame where one stopped. Its steps act on the site.",
        inputSchema: z.object({
          ...source,
          url,
          commit: z.string().optional().describe('The commit that the site must name'),
        }),
      },
      (given) => inTurn(() => runSource(given)),
    );
    return server;
  });
  await once(process.stdin, 'end');
  return { status: exitStatus.fine, json: undefined, lines: [] };
}

function asResult({ json }: Outcome): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(json) }] };
}
