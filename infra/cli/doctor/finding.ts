import { messageOf } from '../../../shared/input/problem.ts';

/** `unknown` could not be checked from here, and `off` is not configured. Neither is a failure. */
export type Finding =
  { status: 'ok' | 'off'; detail: string } | { status: 'failed' | 'unknown'; detail: string; cure: string };

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const off = (detail: string): Finding => ({ status: 'off', detail });
export const failed = (detail: string, cure: string): Finding => ({ status: 'failed', detail, cure });
export const unknown = (detail: string, cure: string): Finding => ({ status: 'unknown', detail, cure });

export function orFailed(finding: Promise<Finding>, cure: string): Promise<Finding> {
  return finding.catch((error) => failed(messageOf(error), cure));
}
