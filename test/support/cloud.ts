import { randomUUID } from 'node:crypto';
import { inject, vi } from 'vitest';
import { startGoogle } from '../../infra/demo/google/google.ts';

export const hasFirestore = inject('firestore') !== '';

/** The stand-ins and an empty Firestore project. Google's clients read some of this from the process itself. */
export async function startCloud(run) {
  const google = await startGoogle(run);
  const environment = {
    ...google.environment,
    GOOGLE_CLOUD_PROJECT: `demo-${randomUUID()}`,
    PROOF_DATABASE: 'proof',
    FIRESTORE_EMULATOR_HOST: inject('firestore'),
  };
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  if (hasFirestore)
    await vi.waitFor(() => fetch(`http://${inject('firestore')}`), { timeout: 50_000, interval: 200 });
  return { ...google, environment };
}
