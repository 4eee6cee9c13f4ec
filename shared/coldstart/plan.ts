import * as z from 'zod';
import { oneOf, strict, text } from '../input/schema.ts';

export const serviceNames = ['redis', 'postgres', 'mysql', 'mongodb', 'memcached', 'rabbitmq'] as const;
export type ServiceName = (typeof serviceNames)[number];

/** Sources that are no file. */
export const INFERRED = 'inferred';
export const FIX = 'fix';

const source = text.default('plan.yml');
const matching = (pattern: RegExp, what: string) => z.string().regex(pattern, `must be ${what}`);
const list = <T extends z.ZodType>(item: T) =>
  z
    .array(item)
    .max(100)
    .nullish()
    .transform((items) => items ?? []);

export const runtimeVersion = matching(/^\d{1,2}(\.\d{1,2}){0,2}$/, 'a version such as 22 or 3.12');
export const managerVersion = matching(/^\d[\w.-]{0,40}$/, 'a version such as 9.15.0');
export const systemPackage = matching(/^[a-z0-9][a-z0-9+.-]{1,60}$/, "a Debian package's name");

export const isOneLine = (line: string) => line.length <= 2000 && !/\p{Cc}/u.test(line.replaceAll('\t', ' '));

const stepSchema = strict({
  run: text.refine(isOneLine, 'must be one line'),
  kind: oneOf('kind', ['setup', 'test', 'server']).default('setup'),
  source,
});

/** How a project is set up from nothing. A source is a file, `file:line`, "inferred" or "fix". */
export const setupSchema = strict({
  runtime: strict({ name: oneOf('runtime', ['node', 'python']), version: runtimeVersion, source }),
  package_manager: strict({
    name: oneOf('package manager', ['npm', 'yarn', 'pnpm', 'pip', 'uv', 'poetry', 'pipenv']),
    version: managerVersion.optional(),
    source,
  }),
  system_packages: list(strict({ name: systemPackage, source })),
  services: list(strict({ name: oneOf('service', serviceNames), source })),
  variables: list(
    strict({
      name: matching(/^[A-Za-z_]\w{0,99}$/, "a variable's name"),
      source,
      /** A CI/CD variable may hold production's address or key, so only a person passes one on. */
      from_ci: z.boolean().optional(),
    }),
  ),
  steps: list(stepSchema),
});

export type Setup = z.infer<typeof setupSchema>;
export type SetupStep = Setup['steps'][number];
export type Runtime = Setup['runtime'];
export type Manager = Setup['package_manager'];

export function runtimeWords({ name, version }: Pick<Runtime, 'name' | 'version'>): string {
  return `${name === 'node' ? 'Node' : 'Python'} ${version}`;
}
