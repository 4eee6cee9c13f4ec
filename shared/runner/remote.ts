import type * as z from 'zod';
import { post } from '../function/post.ts';
import { type CallName, type Runner, runnerCalls } from './runner.ts';

/** The runner, where it is a function of its own. */
export function remoteRunner(address: string, credentials: () => Promise<Headers>): Runner {
  const call =
    <Answer>(name: CallName, answer: z.ZodType<Answer>) =>
    async (request: unknown) => {
      const reply = await post(
        `${address.replace(/\/$/, '')}/${name}`,
        Object.fromEntries(await credentials()),
        JSON.stringify(request),
      );
      if (!reply.ok) throw new Error(`The runner answered ${reply.status} to ${name}`);
      return answer.parse(JSON.parse(reply.body));
    };
  return {
    walk: call('walk', runnerCalls.walk.answer),
    signIn: call('signIn', runnerCalls.signIn.answer),
    outline: call('outline', runnerCalls.outline.answer),
    readCommit: call('readCommit', runnerCalls.readCommit.answer),
    compare: call('compare', runnerCalls.compare.answer),
  };
}
