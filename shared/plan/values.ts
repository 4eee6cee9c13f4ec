import type { Step } from './step.ts';

/** What stands between [[ and ]]. */
export type Reference =
  | { kind: 'unique' }
  | { kind: 'today'; days: number }
  | { kind: 'secret' | 'totp' | 'remembered'; name: string };

const placeholder = /\[\[\s*([\p{L}_][^[\]\n]{0,100})\]\]/gu;

export function readReference(written: string): Reference {
  const name = written.trim();
  if (/^unique$/i.test(name)) return { kind: 'unique' };
  const today = /^today(?:\s*([+-])\s*(\d{1,4}))?$/i.exec(name);
  if (today) return { kind: 'today', days: Number(`${today[1] ?? ''}${today[2] ?? 0}`) };
  const [, kind, secret] = /^(secret|totp)\.(\w+)$/i.exec(name) ?? [];
  if (kind && secret) return { kind: kind.toLowerCase() === 'totp' ? 'totp' : 'secret', name: secret };
  return { kind: 'remembered', name };
}

export function fillText(text: string, resolve: (reference: Reference) => string): string {
  return text.replace(placeholder, (_, written: string) => resolve(readReference(written)));
}

export function referencesIn(data: unknown): Reference[] {
  if (typeof data === 'string')
    return [...data.matchAll(placeholder)].map(([, name = '']) => readReference(name));
  return data instanceof Object
    ? Object.entries(data).flatMap(([key, value]) => (key === 'note' ? [] : referencesIn(value)))
    : [];
}

/** The step with every placeholder replaced by its value. */
export function fillStep<S extends Step>(step: S, resolve: (reference: Reference) => string): S {
  const { note, ...fields } = step;
  const filled = JSON.stringify(fields, (_, value) =>
    typeof value === 'string' ? fillText(value, resolve) : value,
  );
  return { ...JSON.parse(filled), note };
}
