import { DamagedBlob, nameFor, readIntact } from '../../shared/blobs/blobs.ts';
import type { Cost, KeptAttempt, KeptStep } from '../../shared/roll/roll.ts';
import type { Attempt } from '../../shared/runner/runner.ts';
import type { Darkroom } from './darkroom.ts';

type Difference = Pick<KeptStep, 'changed' | 'before' | 'overlay'>;

/** Stores one roll's frames, and measures each against the same step when the plan last held. */
export function frameKeeper({ blobs, runner, log }: Darkroom) {
  const stored = new Map<string, Promise<boolean>>();
  const differences = new Map<string, Promise<Difference>>();

  async function store(png: string, cost: Cost): Promise<string> {
    const bytes = Buffer.from(png, 'base64');
    const name = nameFor(bytes, 'png');
    const isFirst = !stored.has(name);
    if (isFirst) stored.set(name, blobs.put(name, bytes));
    if ((await stored.get(name)) && isFirst) cost.bytes += bytes.length;
    return name;
  }

  async function measure(before: string, after: string, cost: Cost): Promise<Difference> {
    try {
      const old = (await readIntact(blobs, before)).toString('base64');
      const { changed, overlay } = await runner.compare({ before: old, after });
      return overlay ? { changed, before, overlay: await store(overlay, cost) } : { changed };
    } catch (error) {
      // A measurement is never a verdict, so a lost baseline costs only the measurement.
      if (!(error instanceof DamagedBlob)) throw error;
      log('WARNING', 'Baseline frame damaged', { error: error.message });
      return {};
    }
  }

  /** Frames are named by their bytes, so equal ones are never decoded. */
  function difference(
    before: string,
    name: string,
    png: string,
    cost: Cost,
  ): Promise<Difference> | Difference {
    if (before === name) return { changed: 0 };
    return differences.getOrInsertComputed(before + name, () => measure(before, png, cost));
  }

  return async (
    { frames, expired: _, missing: __, ...attempt }: Attempt,
    cost: Cost,
    baseline?: KeptAttempt,
  ): Promise<KeptAttempt> => {
    const names = await Promise.all(frames.map((png) => store(png, cost)));
    const keep = (steps: Attempt['steps'], old: KeptStep[] = []) =>
      Promise.all(
        steps.map(async (step, index): Promise<KeptStep> => {
          const [name, png] = [names[step.frame ?? -1], frames[step.frame ?? -1]];
          const before = old[index]?.sentence === step.sentence && old[index].frame;
          return {
            ...step,
            frame: name ?? null,
            ...(name && png && before && (await difference(before, name, png, cost))),
          };
        }),
      );
    return {
      ...attempt,
      steps: await keep(attempt.steps, baseline?.steps),
      cleanup: await keep(attempt.cleanup, baseline?.cleanup),
    };
  };
}
