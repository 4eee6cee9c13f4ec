import type { Project } from '../../../shared/config/config.ts';
import { messageOf } from '../../../shared/input/problem.ts';
import type { Step } from '../../../shared/plan/step.ts';
import { StaleRouting, type Traffic, TrafficRefused } from '../../../shared/traffic/traffic.ts';
import type { Darkroom } from '../darkroom.ts';
import type { Steering } from '../service.ts';

const OUR_TAG = 'proof-try';
const MAX_CONFLICTS = 3;

/** Lends a darkroom that looks at one revision, at its tag address. */
export async function withPreview<T>(
  service: Steering,
  revision: string,
  work: (preview: Darkroom) => Promise<T>,
): Promise<T> {
  const { traffic } = service;
  const addressIn = ({ tagged }: Awaited<ReturnType<Traffic['read']>>) =>
    tagged.find((one) => one.revision === revision)?.url;
  try {
    const address = addressIn(await traffic.read()) ?? addressIn(await pointOurTag(traffic, revision));
    if (!address) throw new TrafficRefused(`${revision} got no tag address`);
    return await work(lookingAt(service, address));
  } finally {
    await pointOurTag(traffic, undefined);
  }
}

/** A tagged revision is open to whoever knows the address, and a crash may have left ours. Call it under the roll's lease. */
export async function dropStrayTag({ project, traffic, log }: Steering): Promise<void> {
  if (project.dry_run) return;
  await pointOurTag(traffic, undefined).catch((error) =>
    log('WARNING', 'Cloud Run can’t be asked', { error: messageOf(error) }),
  );
}

async function pointOurTag(traffic: Traffic, revision: string | undefined) {
  for (let conflicts = 1; ; conflicts++) {
    const routing = await traffic.read();
    if (routing.targets.find(({ tag }) => tag === OUR_TAG)?.revision === revision) return routing;
    // A tool that rewrites the traffic may have put our tag on an entry with a share.
    const others = routing.targets
      .filter(({ tag, percent }) => tag !== OUR_TAG || percent > 0)
      .map((target) => (target.tag === OUR_TAG ? { ...target, tag: undefined } : target));
    try {
      return await traffic.route(
        routing,
        revision ? [...others, { revision, percent: 0, tag: OUR_TAG }] : others,
      );
    } catch (error) {
      if (!(error instanceof StaleRouting) || conflicts >= MAX_CONFLICTS) throw error;
    }
  }
}

/** The same site at another origin. Production is not among its origins, so no try can wander there and be judged on it. */
function lookingAt(darkroom: Darkroom, address: string): Darkroom {
  const { project, runner } = darkroom;
  const [production, preview] = [new URL(project.url).origin, new URL(address).origin];
  const isProduction = (written: string) => URL.parse(written)?.origin === production;
  const moved = (written: string) =>
    isProduction(written) ? written.replace(/^\w+:\/\/[^/?#]*/, preview) : written;
  const movedSteps = (steps: Step[]) =>
    steps.map((step) => ('path' in step ? { ...step, path: moved(step.path) } : step));
  const accounts = Object.entries(project.accounts).map(([name, account]) => [
    name,
    { ...account, origins: account.origins.map(moved), steps: movedSteps(account.steps) },
  ]);
  const site: Project = {
    ...project,
    url: moved(project.url),
    origins: project.origins.map(moved),
    accounts: Object.fromEntries(accounts),
  };
  return {
    ...darkroom,
    project: site,
    runner: {
      ...runner,
      walk: ({ check, ...request }) =>
        runner.walk({
          ...request,
          check: {
            ...check,
            steps: movedSteps(check.steps),
            cleanup: check.cleanup && movedSteps(check.cleanup),
          },
        }),
    },
  };
}
