import { parseEnv } from 'node:util';
import { type Setup, systemPackage } from '../../../shared/coldstart/plan.ts';
import { yamlScalars } from '../../../shared/input/yaml-tree.ts';
import { servicesNamedIn } from '../services.ts';
import type { DocLine } from './document.ts';
import { isAboutSetup, type Project } from './project.ts';
import { commandsOn, wordsOf } from './shell.ts';
import { ciName, composeName, filesNamed, sampleEnvName } from './snapshot.ts';

/** Each name once, with its first source. */
function distinct<T extends { name: string }>(found: T[]): T[] {
  return [...new Map(found.toReversed().map((one) => [one.name, one])).values()].reverse().slice(0, 100);
}

const sampleVariables = (project: Project) =>
  filesNamed(project, sampleEnvName).flatMap(([source, text]) =>
    Object.entries(parseEnv(text)).map(([name, value = '']) => ({ name, value, source })),
  );

/** The command or sentences of a line that ask for whatever service they name. */
function askingParts(line: DocLine): string[] {
  const { text, isCommand, headings } = line;
  if (isCommand)
    return /^(sudo +)?(docker|podman|brew|systemctl|service|redis-server|mongod|createdb)\b/.test(text)
      ? [text]
      : [];
  // Elsewhere, a service is one of several that the project can be told to use.
  if (headings.length > 0 && !isAboutSetup(line)) return [];
  const isListed = headings.some((heading) => /requirements|prereq/i.test(heading));
  return text
    .split(/(?<!e\.g)\. /)
    .filter(
      (sentence) =>
        (isListed || /\b(needs?|requires?|must|make sure|ensure|running|start)\b/i.test(sentence)) &&
        !/\b(no|not|optional(ly)?|without|if|such as|e\.g)\b|n't|^to use\b/i.test(sentence),
    );
}

export function servicesOf(project: Project): Setup['services'] {
  const documented = project.docs.flatMap((line) => askingParts(line).map((text) => ({ ...line, text })));
  const configured = [...filesNamed(project, composeName), ...filesNamed(project, ciName)].flatMap(
    ([source, text]) =>
      (yamlScalars(text) ?? [])
        .filter(({ keys }) => keys.includes('services') && /^(services|image|name)$/.test(keys.at(-1) ?? ''))
        .map(({ value }) => ({ source, text: value })),
  );
  const addressed = sampleVariables(project).map(({ source, value }) => ({
    source,
    text: /^(\w+)(\+\w+)?:\/\//.exec(value)?.[1] ?? '',
  }));
  return distinct(
    [...documented, ...configured, ...addressed].flatMap(({ source, text }) =>
      servicesNamedIn(text).map((name) => ({ name, source })),
    ),
  );
}

/** Names only. A value is never ours to make up. */
export function variablesOf(project: Project): Setup['variables'] {
  const documented = project.docs.flatMap((line) => {
    const { text, source, isCommand, headings } = line;
    const speaksOfThem = /\b(env(ironment)?|variables?|set|export)\b/i.test([text, ...headings].join(' '));
    const pattern = isCommand
      ? /(?:^export +)?([A-Z][A-Z\d_]+)=(?:"[^"]*"|'[^']*'|\S)* */gy
      : /`\$?([A-Z][A-Z\d]*_[A-Z\d_]+|PORT)(?:=[^`]*)?`/g;
    if (!isCommand && !(speaksOfThem && isAboutSetup(line))) return [];
    return [...text.matchAll(pattern)].map(([, name = '']) => ({ name, source }));
  });
  return distinct([
    ...documented,
    ...sampleVariables(project).map(({ name, source }) => ({ name, source })),
  ]).filter(({ name }) => /^[A-Za-z_]\w{0,99}$/.test(name) && !/^(PATH|HOME|CI_.*)$/.test(name));
}

/** What the documents install with apt, less the runtime and the services, which come from images. */
export function systemPackagesOf({ docs }: Project): Setup['system_packages'] {
  return distinct(
    docs
      .filter(({ isCommand }) => isCommand)
      .flatMap(({ text, source }) =>
        commandsOn(text).flatMap((command) => {
          const [program = '', verb, ...names] = wordsOf(command).filter(
            (word) => word !== 'sudo' && !word.startsWith('-'),
          );
          return /^apt(-get)?$/.test(program) && verb === 'install'
            ? names.map((name) => ({ name, source }))
            : [];
        }),
      )
      .filter(
        ({ name }) =>
          systemPackage.safeParse(name).success &&
          !/^(node|npm|yarn|python)/.test(name) &&
          !servicesNamedIn(name)[0],
      ),
  );
}
