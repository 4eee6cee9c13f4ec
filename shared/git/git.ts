import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { BadInput, hasCode } from '../input/problem.ts';

interface Options {
  input?: string | Buffer;
  environment?: Record<string, string>;
  /** An exit status that is an answer, and no failure. */
  alsoFine?: number;
}

export async function gitBytes(
  folder: string,
  words: string[],
  { input, environment, alsoFine }: Options = {},
): Promise<Buffer> {
  const env = { ...process.env, ...environment };
  const running = promisify(execFile)('git', ['-C', folder, ...words], {
    env,
    encoding: 'buffer',
    maxBuffer: 256 * 1024 * 1024,
  });
  // If git leaves early, its own complaint says more than a broken pipe does.
  running.child.stdin?.on('error', () => {}).end(input);
  try {
    return (await running).stdout;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) throw new BadInput('git is not installed');
    const { stdout, stderr = '' } = error as { stdout: Buffer; stderr?: Buffer };
    if (alsoFine && hasCode(error, alsoFine) && stdout.length > 0) return stdout;
    const [said] = String(stderr).split('\n');
    throw said ? new BadInput(`git: ${said.replace(/^fatal: /, '')}`) : error;
  }
}

export async function git(folder: string, ...words: string[]): Promise<string> {
  return String(await gitBytes(folder, words));
}
