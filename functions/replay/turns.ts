interface Needs {
  /** Accounts that no other check may be using. */
  accounts: string[];
  /** Nothing else may run at the same time. */
  alone: boolean;
}

export type TakeTurn = <T>(needs: Needs, work: () => Promise<T>) => Promise<T>;

/** Runs checks side by side, in the order in which they asked, as far as their needs allow. */
export function turns(atOnce: number): TakeTurn {
  const running = new Set<Needs>();
  const waiting = new Map<Needs, () => void>();

  function fits({ accounts, alone }: Needs): boolean {
    const clashes = (other: Needs) =>
      alone || other.alone || other.accounts.some((name) => accounts.includes(name));
    return running.size < atOnce && ![...running].some(clashes);
  }

  function startWhatFits(): void {
    for (const [needs, start] of waiting) {
      if (fits(needs)) {
        waiting.delete(needs);
        running.add(needs);
        start();
      } else if (needs.alone) return;
    }
  }

  return async (wanted, work) => {
    const needs = { ...wanted };
    await new Promise<void>((start) => {
      waiting.set(needs, start);
      startWhatFits();
    });
    try {
      return await work();
    } finally {
      running.delete(needs);
      startWhatFits();
    }
  };
}
