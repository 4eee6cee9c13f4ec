import { createReadStream, statSync } from 'node:fs';
import { type Log, readLog } from '../../shared/ci-log/log.ts';
import { BadInput, NOT_UTF8 } from '../../shared/input/problem.ts';

export async function readLogFile(file: string): Promise<Log> {
  const stat = statSync(file, { throwIfNoEntry: false });
  if (!stat || stat.isDirectory()) throw new BadInput(`${file}: no such file`);
  const log = await readLog(createReadStream(file));
  if (!log.isText) throw new BadInput(`${file}: ${NOT_UTF8}`);
  return log;
}
