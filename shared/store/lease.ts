import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Store } from './store.ts';
import { kind, table } from './table.ts';

/** Short, so that work resumes soon after a crash. A living holder keeps renewing. */
const TERM_MS = 30_000;

const leases = kind('leases', z.object({ name: z.string(), holder: z.string(), until: z.number() }), {
  key: ({ name }) => [name],
});

/** Throws unless the lease is still ours, and extends it. Call it before a write that can't be repeated. */
export type Renew = () => Promise<void>;

/** For when every holder is known to be dead. Each lease now ends `graceMs` after it was last renewed. */
export async function cutLeasesShort(store: Store, graceMs: (name: string) => number): Promise<void> {
  const records = table(store, leases);
  for (const { name, holder, until } of await records.all()) {
    if (holder && until > Date.now())
      await records.update([name], () => ({ name, holder: '', until: until - TERM_MS + graceMs(name) }));
  }
}

/** Runs `work` unless somebody else holds the lease; says whether it ran. */
export async function underLease(
  store: Store,
  name: string,
  work: (renew: Renew) => Promise<void>,
): Promise<boolean> {
  const holder = randomUUID();
  const records = table(store, leases);
  const holdUntil = (until: number) =>
    records.update([name], (lease) => (lease?.holder === holder ? { name, holder, until } : undefined));

  const taken = await records.update([name], (lease) =>
    lease && lease.until > Date.now() ? undefined : { name, holder, until: Date.now() + TERM_MS },
  );
  if (!taken) return false;

  async function renew() {
    if (!(await holdUntil(Date.now() + TERM_MS)))
      throw new Error(`The lease on ${name} passed to somebody else`);
  }
  // A failed heartbeat surfaces at the work's next `renew`.
  let beating: Promise<unknown> = Promise.resolve();
  const heartbeat = setInterval(() => {
    beating = renew().catch(() => {});
  }, TERM_MS / 3);
  try {
    await work(renew);
    return true;
  } finally {
    clearInterval(heartbeat);
    await beating;
    await holdUntil(0);
  }
}
