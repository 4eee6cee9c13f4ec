import * as z from 'zod';
import type { Config, Project } from '../../../shared/config/config.ts';
import { neededVariables } from '../../../shared/config/variables.ts';
import { messageOf } from '../../../shared/input/problem.ts';
import { converse } from '../../../shared/model/conversation.ts';
import { connectModel } from '../../../shared/model/openai.ts';
import { secretIn } from '../../../shared/secret/secrets.ts';
import { connectCloudRun } from '../../../shared/traffic/connect.ts';
import { soleRevision, type Traffic } from '../../../shared/traffic/traffic.ts';
import { type Finding, failed, off, ok, orFailed, unknown } from './finding.ts';

export function secretsFinding(config: Config): Finding {
  const missing = neededVariables(config).filter((variable) => !secretIn(process.env, variable));
  return missing.length > 0
    ? failed(`Not set: ${missing.join(', ')}`, 'Set each in the environment')
    : ok('All that the config names are set');
}

export async function modelFinding({ model }: Config): Promise<Finding> {
  if (!model) return off('With none, criteria in prose need a person, and no fix is opened');
  const asked = converse(connectModel(model, process.env), 'Answer {"ready": true}.', 3).ask(
    {},
    z.object({ ready: z.literal(true) }),
  );
  const cure =
    model.provider === 'vertex'
      ? 'Check model.name and model.location, and grant roles/aiplatform.user'
      : 'Check model.url, model.name and PROOF_MODEL_KEY';
  return orFailed(
    asked.then(() => ok(`${model.name} answers in JSON`)),
    cure,
  );
}

export async function cloudRunFinding(project: Project): Promise<Finding> {
  const traffic = connectCloudRun(process.env)(project);
  if (!traffic) return off('With no rollback.service, traffic never moves');
  return orFailed(
    steerable(traffic, project),
    'Check rollback.service, and that we are an account with roles/run.developer on it',
  );
}

async function steerable(traffic: Traffic, { rollback }: Project): Promise<Finding> {
  const routing = await traffic.read();
  const refusal = await traffic.rehearse(routing).then(() => undefined, messageOf);
  if (refusal)
    return failed(
      refusal,
      'Grant roles/run.developer on the service, and roles/iam.serviceAccountUser on the account that it runs as',
    );
  const name = soleRevision(routing) ?? routing.newest;
  if ((await traffic.revision(name))?.commit) return ok(`${name} serves, and its traffic may be moved`);
  return unknown(
    `${name} has no commit label, so only revisions that we see serving can be gone back to`,
    `Deploy with --update-labels ${rollback?.label ?? 'commit'}=$CI_COMMIT_SHA`,
  );
}
