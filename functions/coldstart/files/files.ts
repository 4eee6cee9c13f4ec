import { stringify } from 'yaml';
import { type Setup, setupSchema } from '../../../shared/coldstart/plan.ts';
import { BadInput, type Finding, problemLine } from '../../../shared/input/problem.ts';
import { inspect } from '../../../shared/input/schema.ts';
import { readYaml } from '../../../shared/input/yaml.ts';
import { type Checkout, readmeIn, readmeName } from '../plan/snapshot.ts';
import { dockerfile, isOurDockerfile } from './dockerfile.ts';
import { JOBS_FILE, jobsFile, withInclude } from './pipeline.ts';
import { theirPart, withOurSection } from './readme.ts';
import { runScript } from './script.ts';

export const PLAN_FILE = '.coldstart/plan.yml';
export const SCRIPT_FILE = '.coldstart/run.sh';

export interface Write {
  path: string;
  text: string;
  /** Undefined for a new file. */
  before: string | undefined;
}

interface Occasion {
  verified: boolean;
  pipelineFile: string;
  /** Makes a commit differ from the last, so that it starts a pipeline though the setup is the same. */
  stamp?: string;
}

export function readPlan(text: string): Setup {
  const reading = readYaml(text, { typedKeys: ['from_ci'] });
  const findings: Finding[] = [];
  const setup = 'data' in reading ? inspect(setupSchema, reading.data ?? {}, [], findings) : undefined;
  if (setup) return setup;
  const problems = 'data' in reading ? findings.map(reading.place) : reading.problems;
  throw new BadInput(problems.map((problem) => problemLine(PLAN_FILE, problem)).join('\n'));
}

/** What must change for a checkout to hold this setup and, once it is verified, the README's section and a Dockerfile. */
export async function writesFor(
  checkout: Checkout,
  setup: Setup,
  { verified, pipelineFile, stamp }: Occasion,
): Promise<Write[]> {
  const names = await checkout.names('');
  async function current(path: string): Promise<string | undefined> {
    const [text, at] = [await checkout.text(path), path.lastIndexOf('/')];
    if (
      text === undefined &&
      (await checkout.names(path.slice(0, Math.max(at, 0)))).includes(path.slice(at + 1))
    )
      throw new BadInput(`${path} is a link, over 256 KB or not UTF-8, so Cold Start can't add to it`);
    return text;
  }
  const readme = readmeIn(names) ?? 'README.md';
  const pipeline = (await current(pipelineFile)) ?? '';
  const lacksImage = !names.some((name) => /^(docker|container)file$/i.test(name));
  const builds = verified && (lacksImage || isOurDockerfile((await checkout.text('Dockerfile')) ?? ''));
  const files = {
    [PLAN_FILE]: `# How this project is set up from nothing. You may edit it; the other files here are made from it.\n${stamp ? `# ${stamp}\n` : ''}${stringify(setup, { lineWidth: 0 })}`,
    [SCRIPT_FILE]: runScript(setup),
    [JOBS_FILE]: jobsFile(setup, pipeline, builds),
    [pipelineFile]: withInclude(pipeline),
    ...(verified && { [readme]: withOurSection(readme, (await current(readme)) ?? '', setup) }),
    ...(verified && lacksImage && { Dockerfile: dockerfile(setup) }),
  };
  const writes = await Promise.all(
    Object.entries(files).map(async ([path, text]) => ({ path, text, before: await current(path) })),
  );
  const trespass = writes.find((write) => !isOursToWrite(write, pipelineFile));
  if (trespass)
    throw new BadInput(`Cold Start can't write its part of ${trespass.path} without changing the rest`);
  return writes.filter(({ text, before }) => text !== before);
}

/** The fence around every write, whatever made it. */
export function isOursToWrite({ path, text, before }: Write, pipelineFile: string): boolean {
  if ([PLAN_FILE, SCRIPT_FILE, JOBS_FILE].includes(path)) return true;
  if (path === 'Dockerfile') return before === undefined;
  if (path === pipelineFile)
    return /^[\w./-]+\.ya?ml$/.test(path) && !path.includes('..') && text === withInclude(before ?? '');
  return readmeName.test(path) && theirPart(text) === theirPart(before ?? '');
}
