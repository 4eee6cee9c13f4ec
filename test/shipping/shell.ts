import { exec } from 'node:child_process';

/** Leaves out what `npm run` adds, so that a command sees what a user's shell would. */
const usersEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|NODE_ENV$|VITEST|INIT_CWD$)/i.test(name),
  ),
);

/** Resolves to the exit status and all that was printed. */
export function shell(line, cwd, env = {}) {
  return new Promise((resolve) => {
    exec(line, { cwd, env: { ...usersEnvironment, ...env }, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, output: stdout + stderr }),
    );
  });
}

export async function succeeds(...call) {
  const { status, stdout, output } = await shell(...call);
  if (status !== 0) throw new Error(`${call[0]} ended with ${status}:\n${output.slice(-4000)}`);
  return stdout;
}
