import { DamagedBlob, nameFor, readIntact } from '../../shared/blobs/blobs.ts';
import type { KeptAttempt, KeptStep } from '../../shared/roll/roll.ts';
import type { Attempt } from '../../shared/runner/runner.ts';
import type { Darkroom } from './darkroom.ts';

type Difference = Pick<KeptStep, 'changed' | 'before' | 'overlay'>;

/** Stores one roll's frames, and measures each against the same step when the plan last held. */
export function frameKeeper({ blobs, runner, log }: Darkroom) {
  const stored = new Map<string, Promise<void>>();
  const differences = new Map<string, Promise<Difference>>();

  async function store(png: string): Promise<string> {
    const bytes = Buffer.from(png, 'base64');
    const name = nameFor(bytes, 'png');
    if (!stored.has(name)) stored.set(name, blobs.put(name, bytes));
    await stored.get(name);
    return name;
  }

  async function measure(before: string, after: string): Promise<Difference> {
    try {
      const old = (await readIntact(blobs, before)).toString('base64');
      const { changed, overlay } = await runner.compare({ before: old, after });
      return overlay ? { changed, before, overlay: await store(overlay) } : { changed };
    } catch (error) {
      // A measurement is never a verdict, so a lost baseline costs only the measurement.
      if (!(error instanceof DamagedBlob)) throw error;
      log('WARNING', 'Baseline frame damaged', { error: error.message });
      return {};
    }
  }

  /** Frames are named by their bytes, so equal ones are never decoded. */
  function difference(before: string, name: string, png: string): Promise<Difference> | Difference {
    if (before === name) return { changed: 0 };
    const measured = differences.get(before + name) ?? measure(before, png);
    differences.set(before + name, measured);
    return measured;
  }

  return async (
    { frames, expired: _, missing: __, ...attempt }: Attempt,
    baseline?: KeptAttempt,
  ): Promise<KeptAttempt> => {
    const names = await Promise.all(frames.map(store));
    const keep = (steps: Attempt['steps'], old: KeptStep[] = []) =>
      Promise.all(
        steps.map(async (step, index): Promise<KeptStep> => {
          const [name, png] = [names[step.frame ?? -1], frames[step.frame ?? -1]];
          const before = old[index]?.sentence === step.sentence && old[index].frame;
          return {
            ...step,
            frame: name ?? null,
            ...(name && png && before && (await difference(before, name, png))),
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
