import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { loadConfig } from '../../../shared/config/read-config.ts';
import { required } from '../../../shared/function/settings.ts';
import { git } from '../../../shared/git/git.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import type { Invocation } from '../options.ts';
import { checkedAddress, DEFAULT_CONFIG, projectsMeant } from '../project.ts';
import { projectOfRemote, starterConfig } from '../starter-config.ts';
import { exitStatus, type Outcome } from '../terminal.ts';

export default async function init(invocation: Invocation): Promise<Outcome> {
  const { config: file = DEFAULT_CONFIG, webhook } = invocation;
  if (webhook) checkedAddress(webhook);
  const written = !existsSync(file);
  if (!written && !webhook) throw new BadInput(`${file} exists already, and is left as it is`);
  const guesses = written ? await writeStarter(file, invocation) : [];
  if (webhook && guesses.includes('id'))
    throw new BadInput(`Put your project's id in ${file}, then run this again`);
  const hooks = webhook ? await register(file, webhook, invocation) : [];
  return {
    status: exitStatus.fine,
    json: { file, written, hooks },
    lines: [
      ...(written
        ? [`Wrote ${file}.${guesses.length > 0 ? ` Fill in its ${guesses.join(' and ')}.` : ''}`]
        : []),
      ...hooks.map(({ project, outcome }) => `The webhook of ${project} is ${outcome}.`),
      'Check it all with: proof doctor',
    ],
  };
}

/** Returns the settings that hold a placeholder. */
async function writeStarter(
  file: string,
  { url, project, gitlab, environment = 'production' }: Invocation,
): Promise<string[]> {
  const remote = await git('.', 'remote', 'get-url', 'origin').then(projectOfRemote, () => undefined);
  const id = project ?? remote?.id;
  const text = starterConfig({
    gitlab: checkedAddress(gitlab ?? remote?.gitlab ?? 'https://gitlab.com'),
    id: id ?? 'group/project',
    url: checkedAddress(url ?? 'https://app.example'),
    environment,
    timeZone:
      Intl.DateTimeFormat()
        .resolvedOptions()
        .timeZone?.replace(/^(Etc\/Unknown|[+-].*)$/, 'UTC') ?? 'UTC',
  });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: 'wx' });
  return [...(id ? [] : ['id']), ...(url ? [] : ['url'])];
}

async function register(file: string, url: string, invocation: Invocation) {
  const config = loadConfig(file);
  if (!config.gitlab) throw new BadInput(`${file} needs gitlab.url, such as https://gitlab.com`);
  const [token, secret] = [
    required(process.env, 'PROOF_GITLAB_TOKEN'),
    required(process.env, 'PROOF_WEBHOOK_SECRET'),
  ];
  const [{ gitlabClient }, { ensureHook }] = await Promise.all([
    import('../../../shared/forge/gitlab/client.ts'),
    import('../../../shared/forge/gitlab/setup.ts'),
  ]);
  const hooks = [];
  for (const project of projectsMeant(config, invocation)) {
    const { id } = project;
    const outcome = await ensureHook(gitlabClient(config.gitlab.url, { token }), project, url, secret);
    if (!outcome)
      throw new BadInput(
        `Adding a webhook to ${id} takes a Maintainer. For this one command, put such a token in PROOF_GITLAB_TOKEN`,
      );
    hooks.push({ project: id, outcome });
  }
  return hooks;
}
