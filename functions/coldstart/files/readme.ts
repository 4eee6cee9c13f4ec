import { runtimeWords, type Setup } from '../../../shared/coldstart/plan.ts';
import { services } from '../services.ts';

const TITLE = 'Getting started (verified by Cold Start)';
const section =
  /^(?:<!--|\.\.) coldstart:begin(?:(?!coldstart:begin)[\s\S])*?^(?:<!--|\.\.) coldstart:end(?: -->)?/m;

/** With blank lines in its place, so that the other lines keep their numbers. */
export function withoutOurSection(readme: string): string {
  return readme.replace(section, (ours) => ours.replace(/[^\n]/g, ''));
}

/** All that is not ours to change. */
export function theirPart(readme: string): string {
  return readme.replace(section, '').trimEnd();
}

/** The README with our section in the place of the last one, or at its end. */
export function withOurSection(path: string, readme: string, setup: Setup): string {
  const lineEnd = readme.includes('\r\n') ? '\r\n' : '\n';
  const ours = sectionLines(/\.rst$/i.test(path), setup).join(lineEnd);
  if (section.test(readme)) return readme.replace(section, () => ours);
  return `${readme}${readme && lineEnd.repeat(readme.endsWith('\n') ? 1 : 2)}${ours}${lineEnd}`;
}

function sectionLines(isRst: boolean, { runtime, package_manager: manager, ...setup }: Setup): string[] {
  const needs = [
    runtimeWords(runtime),
    ...(/^(npm|pip)$/.test(manager.name) ? [] : [manager.name]),
    ...setup.system_packages.map(({ name }) => `the Debian package ${name}, or your system's like it`),
    ...setup.services.map(({ name }) => `${services[name].title} on localhost, port ${services[name].port}`),
  ];
  const variables = setup.variables.map(({ name }) => (isRst ? `\`\`${name}\`\`` : `\`${name}\``));
  const body = [
    'You need:',
    '',
    ...needs.map((need) => `- ${need}`),
    '',
    ...(variables.length > 0 ? [`The project reads ${variables.join(', ')} from the environment.`, ''] : []),
    `In a fresh clone, run:${isRst ? ':' : ''}`,
    '',
    // No command can end an indented block, as one could end a fence.
    ...setup.steps.map(({ run, kind }) => `    ${run}${kind === 'server' ? '  # stop it with Ctrl-C' : ''}`),
    '',
  ];
  return isRst
    ? ['.. coldstart:begin', '', TITLE, '-'.repeat(TITLE.length), '', ...body, '.. coldstart:end']
    : ['<!-- coldstart:begin -->', '', `## ${TITLE}`, '', ...body, '<!-- coldstart:end -->'];
}
