import ky, { isHTTPError } from 'ky';
import * as z from 'zod';
import { required } from '../../shared/function/settings.ts';
import { BadInput } from '../../shared/input/problem.ts';
import { type StoredStatus, storedStatusSchema } from '../../shared/overview/status.ts';
import { checkedAddress } from './project.ts';

/** The projects of which the token's owner is a member, by a service's board. */
export async function statusesAt(board: string): Promise<StoredStatus[]> {
  const { protocol, hostname, origin, pathname } = new URL(checkedAddress(board));
  if (protocol === 'http:' && !/^(localhost|127\.0\.0\.1|\[::1\])$/.test(hostname))
    throw new BadInput('--board is sent your GitLab token, so it must be an https address');
  const headers = {
    'private-token': required(process.env, 'PROOF_GITLAB_TOKEN'),
    accept: 'application/json',
  };
  try {
    const answer = await ky(`${origin}${pathname.replace(/\/$/, '')}/status`, {
      headers,
      timeout: 60_000,
      retry: 0,
      redirect: 'error',
    }).json();
    return z.object({ projects: z.array(storedStatusSchema) }).parse(answer).projects;
  } catch (error) {
    const status = isHTTPError(error) ? error.response.status : undefined;
    if (status === 401) throw new BadInput('The board refuses PROOF_GITLAB_TOKEN');
    if (status === 502) throw new Error("The board can't ask GitLab who you are");
    throw new Error(`No board answers at ${board}${status ? ` (status ${status})` : ''}`);
  }
}
