import type { Setup } from '../../../shared/coldstart/plan.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { documentedCommands, type LeftOut } from './documented.ts';
import { servicesOf, systemPackagesOf, variablesOf } from './needs.ts';
import type { Project } from './project.ts';
import { runtimeOf } from './runtime.ts';
import { UNREADABLE } from './snapshot.ts';
import { managerOf, oneWay, stepsOf } from './steps.ts';

const MAX_STEPS = 90;

export function makePlan(project: Project): { setup: Setup; leftOut: LeftOut[] } {
  const runtime = runtimeOf(project);
  const { kept, leftOut } = documentedCommands(project);
  const manager = managerOf(project, runtime.name, kept);
  const way = oneWay(runtime.name, manager, kept);
  const steps = stepsOf(project, runtime.name, manager, way.chosen);
  if (steps.length > MAX_STEPS)
    throw new BadInput(`The documents give ${steps.length} steps, and a plan may have ${MAX_STEPS}`);
  return {
    setup: {
      runtime,
      package_manager: manager,
      system_packages: systemPackagesOf(project),
      services: servicesOf(project),
      variables: variablesOf(project),
      steps,
    },
    leftOut: [
      ...project.unread.map((path) => ({ run: path, source: path, why: UNREADABLE })),
      ...leftOut,
      ...way.leftOut,
    ],
  };
}
