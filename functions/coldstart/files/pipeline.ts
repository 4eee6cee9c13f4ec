import { isMap, isNode, isSeq, stringify } from 'yaml';
import type { Setup } from '../../../shared/coldstart/plan.ts';
import { BRANCHES } from '../../../shared/coldstart/records.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { yamlDocuments, yamlScalars } from '../../../shared/input/yaml-tree.ts';
import { services } from '../services.ts';
import { aptInstall, imageOf } from './dockerfile.ts';

export const JOBS_FILE = '.coldstart/ci.yml';
export const VERIFY_JOB = 'coldstart:verify';
export const PACKAGE_JOB = 'coldstart:package';

/**
 * A README's services are on localhost, and a job's are on hosts of their own.
 * Node can forward them itself, which saves installing socat.
 */
function forwarding(hasNode: boolean, host: string, port: number): string {
  return hasNode
    ? `node -e 'net.createServer(a => a.on("error", () => {}).pipe(net.connect(${port}, "${host}").on("error", () => a.destroy())).pipe(a)).listen(${port})'`
    : `socat TCP-LISTEN:${port},fork,reuseaddr TCP:${host}:${port},retry=60`;
}

/** Our jobs, fitted to the project's own pipeline. They run on our branches only. */
export function jobsFile(setup: Setup, pipeline: string, builds: boolean): string {
  const theirs = yamlScalars(pipeline) ?? [];
  const stages = theirs.filter(({ keys }) => keys.join() === 'stages').map(({ value }) => value);
  // Without a workflow, a rule for merge requests would start a second pipeline for each push.
  const branches = [
    'CI_COMMIT_BRANCH',
    ...(theirs.some(({ keys }) => keys[0] === 'workflow') ? ['CI_MERGE_REQUEST_SOURCE_BRANCH_NAME'] : []),
  ];
  const common = {
    stage: stages.includes('test') ? 'test' : (stages.find((stage) => !stage.startsWith('.')) ?? 'test'),
    needs: [],
    inherit: { default: ['tags'], variables: false },
    timeout: '30 minutes',
    rules: branches.map((branch) => ({ if: `$${branch} =~ /^${BRANCHES.replace('/', '\\/')}/` })),
  };
  const needed = setup.services.map(({ name }) => ({ alias: name, ...services[name] }));
  const hasNode = setup.runtime.name === 'node';
  const verify = {
    image: imageOf(setup),
    ...(needed.length > 0 && {
      services: needed.map(({ image: name, alias, variables }) => ({ name, alias, variables })),
    }),
    script: [
      ...aptInstall(setup.runtime, [
        ...setup.system_packages.map(({ name }) => name),
        ...(needed.length > 0 && !hasNode ? ['socat'] : []),
      ]),
      ...needed.map(({ alias, port }) => `(${forwarding(hasNode, alias, port)} > /dev/null 2>&1 &)`),
      'bash .coldstart/run.sh',
    ],
  };
  const build = {
    image: 'docker:28-cli',
    services: ['docker:28-dind'],
    variables: { DOCKER_HOST: 'tcp://docker:2375', DOCKER_TLS_CERTDIR: '' },
    script: ['docker build .'],
  };
  const jobs = {
    [VERIFY_JOB]: { ...common, ...verify },
    ...(builds && { [PACKAGE_JOB]: { ...common, ...build } }),
  };
  return `# Written by Cold Start from plan.yml. Edit that file, not this one.\n${stringify(jobs, { lineWidth: 0, aliasDuplicateObjects: false })}`;
}

/** The project's pipeline with our jobs included, and no other character changed. */
export function withInclude(pipeline: string): string {
  const scalars = yamlScalars(pipeline);
  if (scalars?.some(({ keys, value }) => keys[0] === 'include' && value.endsWith(JOBS_FILE))) return pipeline;
  const lineEnd = pipeline.includes('\r\n') ? '\r\n' : '\n';
  const [document, second] = scalars ? yamlDocuments(pipeline) : [];
  const contents = document?.contents;
  if (!document || second || (contents && (!isMap(contents) || contents.flow)))
    throw new BadInput(
      `The pipeline's file is not one plain YAML document. Include ${JOBS_FILE} in it by hand`,
    );
  const include: unknown = isMap(contents) ? contents.get('include', true) : undefined;
  if (!isNode(include) || !include.range)
    return `${pipeline}${pipeline && lineEnd}include:${lineEnd}  - local: ${JOBS_FILE}${lineEnd}`;

  const [start, end] = include.range;
  const [before, written, after] = [
    pipeline.slice(0, start),
    pipeline.slice(start, end),
    pipeline.slice(end),
  ];
  if (isSeq(include) && !include.flow)
    return `${before}- local: ${JOBS_FILE}${lineEnd}${before.slice(before.lastIndexOf('\n') + 1)}${written}${after}`;
  const theirs = [include.toJSON() ?? []].flat();
  const space = /\s$/.test(before) ? '' : ' ';
  return `${before}${space}${JSON.stringify([{ local: JOBS_FILE }, ...theirs])}${written.slice(written.trimEnd().length)}${after}`;
}
