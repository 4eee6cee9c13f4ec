#!/usr/bin/env node
import module from 'node:module';
import { join } from 'node:path';
import { cacheFolder } from '../../functions/runner/browser/cache.ts';
import { BadInput, messageOf } from '../../shared/input/problem.ts';
import { exitStatus, printJson, printLines, say } from './terminal.ts';
import { readInvocation } from './usage.ts';

const OLDEST_NODE = 26;

const words = process.argv.slice(2);

async function main(): Promise<number> {
  // npm only warns of an older one, which would fail in the middle of a roll.
  if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE)
    throw new BadInput(`proof needs Node ${OLDEST_NODE} or later, and this is ${process.version}`);
  // This saves a fifth of the time that a command takes to load.
  module.enableCompileCache(join(cacheFolder(process.env), 'node'));

  const request = readInvocation(words);
  if ('answer' in request) {
    if (words.includes('--json')) printJson({ text: request.answer });
    else printLines(request.answer.split('\n'));
    return exitStatus.fine;
  }
  const { status, json, lines } = await (await request.load()).default(request.invocation);
  if (request.invocation.json && json !== undefined) printJson(json);
  else printLines(lines);
  return status;
}

// A reader such as `head` may leave early.
process.stdout.on('error', () => {});
// A log on a full disk is no reason to stop serving.
process.stderr.on('error', () => {});
const status = await main().catch((error) => {
  say(...messageOf(error).split('\n'));
  if (words.includes('--json')) printJson({ error: messageOf(error) });
  // A fault of ours says nothing about the site, so it is never a 1.
  return error instanceof BadInput ? exitStatus.badInput : exitStatus.undecided;
});
process.stdout.write('', () => process.stderr.write('', () => process.exit(status)));
