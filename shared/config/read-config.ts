import { BadInput, type Finding, type Problem, problemLine } from '../input/problem.ts';
import { inspect } from '../input/schema.ts';
import { readNamedFile } from '../input/text-file.ts';
import { readYaml } from '../input/yaml.ts';
import { readSentence, whyUnreadable } from '../plan/read-sentence.ts';
import { reviewSteps } from '../plan/review-steps.ts';
import { typedStepKeys } from '../plan/step.ts';
import { type Config, configSchema, originsOf } from './config.ts';

const typedKeys = [
  ...typedStepKeys,
  'public',
  'dry_run',
  'concurrent',
  'replay',
  'merge',
  'preview',
  'auto_retry',
  'drift',
  'max_calls',
  'max_tokens',
  'timeout_seconds',
];

export function loadConfig(file: string): Config {
  const { config, problems } = readConfig(readNamedFile(file));
  if (!config) throw new BadInput(problems.map((problem) => problemLine(file, problem)).join('\n'));
  return config;
}

export function readConfig(source: string): { config?: Config; problems: Problem[] } {
  const reading = readYaml(source, { typedKeys });
  if ('problems' in reading) return reading;

  const findings: Finding[] = [];
  const config = inspect(configSchema, withSentencesRead(reading.data ?? {}, [], findings), [], findings);
  if (config) addFaults(config, findings);
  // An unreadable sentence is also no step to the schema; the first message is the useful one.
  const places = new Set<string>();
  const distinct = findings.filter(({ path }) => !places.has(path.join()) && places.add(path.join()));
  return { problems: distinct.map(reading.place), ...(findings.length === 0 && { config }) };
}

/** The same data, with an account's sentences turned into steps. */
function withSentencesRead(data: unknown, path: Finding['path'], findings: Finding[]): unknown {
  if (typeof data === 'string' && path.at(-2) === 'steps') {
    const sentence = readSentence(data);
    if (sentence?.kind !== 'step') findings.push({ path, message: whyUnreadable(data) });
    return sentence?.fields;
  }
  if (path.length > 5 || !(data instanceof Object)) return data;
  if (Array.isArray(data))
    return data.map((item, index) => withSentencesRead(item, [...path, index], findings));
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, withSentencesRead(value, [...path, key], findings)]),
  );
}

function addFaults({ projects }: Config, problems: Finding[]): void {
  const ids = new Set<string>();
  for (const [index, project] of projects.entries()) {
    if (ids.has(project.id.toLowerCase())) {
      problems.push({ path: ['projects', index, 'id'], message: `"${project.id}" is listed twice` });
    }
    ids.add(project.id.toLowerCase());
    for (const [name, { steps, origins }] of Object.entries(project.accounts)) {
      const path = ['projects', index, 'accounts', name, 'steps'];
      reviewSteps(steps, path, { origins: originsOf(project, origins) }, { problems, warnings: [] });
      if (steps.some((step) => step.do === 'sign_in'))
        problems.push({ path, message: "an account's steps can't sign in as an account" });
    }
  }
}
