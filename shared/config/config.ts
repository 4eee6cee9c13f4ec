import * as z from 'zod';
import { oneOf, strict, text, timeZone } from '../input/schema.ts';
import { limits } from '../plan/plan.ts';
import { stepSchema, timeoutSchema } from '../plan/step.ts';
import { targetSchema } from '../plan/target.ts';

export const webAddress = z.string().refine((written) => {
  const url = URL.parse(written);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}, 'must be an http or https address with no password in it, such as https://app.example');

const origins = z.array(webAddress).default([]);
const path = z.string().regex(/^\/(?![/\\])/, 'must be a path, such as /version');

/** What the runner needs to know of a project. */
const siteFields = {
  url: webAddress,
  time_zone: timeZone.default('UTC'),
  timeout_ms: timeoutSchema.optional(),
  version: strict({
    path: path.optional(),
    field: text.optional(),
    header: text.optional(),
    meta: text.optional(),
  }).default({}),
  origins,
  headers: z
    .record(
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
      z.string().regex(/^[ -~]*$/, 'must be one line of ASCII'),
    )
    .default({}),
  dismiss: z.array(targetSchema).default([]),
  mask: z.array(targetSchema).default([]),
  accounts: z
    .record(
      z.string(),
      strict({
        origins,
        steps: z
          .array(stepSchema)
          .min(1, 'needs the steps that sign in')
          .max(limits.steps, `may have ${limits.steps} steps at most`),
        concurrent: z.boolean().default(false),
      }),
    )
    .default({}),
};

const compassEvents = ['merge_request', 'conflict', 'failed_pipeline', 'assignment', 'weekly'] as const;

export const projectSchema = strict({
  id: text,
  ...siteFields,
  environment: text.optional(),
  dry_run: z.boolean().default(false),
  replay: strict({
    budget_seconds: z.int().min(0).default(300),
    concurrency: z.int().min(1).max(64).optional(),
  }).prefault({}),
  guard: strict({
    merge: z.boolean().default(false),
    protect: z.array(text).default([]),
    job: strict({ name: text, ref: text.default('proof/fix-*') }).optional(),
  }).prefault({}),
  rollback: strict({
    service: z
      .string()
      .regex(
        /^projects\/[^/\s]+\/locations\/[a-z\d-]+\/services\/[a-z\d-]+$/,
        'must be projects/PROJECT/locations/REGION/services/NAME',
      ),
    label: text.optional(),
    blockers: z.array(text).default(['migrations', 'migration', 'migrate', 'alembic']),
    preview: z.boolean().default(true),
  }).optional(),
  coldstart: strict({ auto_retry: z.boolean().optional(), drift: z.boolean().optional() }).optional(),
  compass: strict({
    on: z.array(oneOf('event', compassEvents)).optional(),
  }).optional(),
});

const modelSchema = strict({
  provider: text.transform((name) => name.trim().toLowerCase()).optional(),
  name: text,
  url: webAddress.optional(),
  project: z
    .string()
    .regex(/^[\w.:-]+$/, "must be a Google Cloud project's id")
    .optional(),
  location: z
    .string()
    .regex(/^[a-z\d-]+$/, 'must be a region, or global')
    .default('global'),
  max_calls: z.int().min(0).default(60),
  max_tokens: z.int().min(0).default(500_000),
  timeout_seconds: z.int().min(1).max(600).default(60),
}).refine(({ provider, url }) => provider === 'vertex' || url, 'needs a url, or provider: vertex');

export const configSchema = strict({
  gitlab: strict({ url: webAddress }).optional(),
  board: strict({
    url: webAddress.optional(),
    public: z.boolean().optional(),
    oauth: strict({ client_id: text }).optional(),
  })
    .refine(({ url, oauth }) => url || !oauth, 'needs its url, for GitLab to send people back to')
    .optional(),
  model: modelSchema.optional(),
  alerts: strict({
    webhook: z
      .string()
      .refine(
        (written) => /^\[\[secret\.\w+\]\]$/i.test(written) || webAddress.safeParse(written).success,
        'must be "[[secret.NAME]]", or an http or https address',
      ),
  }).optional(),
  projects: z.array(projectSchema).min(1, 'needs at least one project'),
});

export const siteSchema = z.object(siteFields);

export type Config = z.infer<typeof configSchema>;
export type ModelSettings = z.infer<typeof modelSchema>;
export type Project = z.infer<typeof projectSchema>;
export type Site = z.infer<typeof siteSchema>;

export function originsOf({ url, origins }: Site, more: string[] = []): string[] {
  return [...new Set([url, ...origins, ...more].map((address) => new URL(address).origin))];
}

export function surroundingsOf(site: Site) {
  return { origins: originsOf(site), accounts: Object.keys(site.accounts) };
}

/** An account's name as the config spells it, since sentences take any letter case. */
export function accountNamed(site: Site, name: string): string | undefined {
  return Object.keys(site.accounts).find((known) => known.toLowerCase() === name.toLowerCase());
}

/** GitLab ignores letter case in paths. */
export function projectNamed(
  { projects }: Config,
  ...names: (string | number | undefined)[]
): Project | undefined {
  return projects.find(({ id }) => names.some((name) => String(name).toLowerCase() === id.toLowerCase()));
}

/** Whoever takes one of the weekly issues gets its tour. */
export function wakesCompass(
  { compass }: Pick<Project, 'compass'>,
  event: (typeof compassEvents)[number],
): boolean {
  return compass?.on?.some((one) => one === event || (one === 'weekly' && event === 'assignment')) ?? false;
}
