import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { writeFederationFiles } from '../../infra/demo/google/federation.ts';
import { startGoogle } from '../../infra/demo/google/google.ts';
import { startRunService } from '../../infra/demo/google/run.ts';
import { connectCloudRun } from '../../shared/traffic/connect.ts';
import { folderWith } from '../support/scratch.ts';

let [run, google] = [];
beforeAll(async () => {
  run = await startRunService('rooms');
  google = await startGoogle(run);
  await run.deploy(() => {}, {});
  vi.stubEnv('GCE_METADATA_HOST', google.environment.GCE_METADATA_HOST);
});
afterAll(() => Promise.all([run.close(), google.close()]));

/** What Cloud Run answered, and whom we asked for a token first. */
async function read(environment) {
  google.requests.length = 0;
  const traffic = connectCloudRun({ PROOF_RUN_ENDPOINT: google.url, ...environment })({
    rollback: { service: run.name },
  });
  const answer = await traffic.read().then(
    ({ newest }) => newest,
    ({ message }) => message,
  );
  return [
    answer,
    ...google.requests
      .filter((request) => !request.includes('/v2/'))
      .map((request) => request.split(/[/:]/).pop()),
  ];
}

test('on Cloud Run we are the service itself', async () => {
  expect(await read({ K_SERVICE: 'replay' })).toEqual(['rooms-00001', 'token']);
});

test("elsewhere a job's ID token is exchanged, and a wrong one is refused", async () => {
  const withToken = (token) => ({
    GOOGLE_APPLICATION_CREDENTIALS: writeFederationFiles(folderWith(), google.url, token),
  });
  expect(await read(withToken())).toEqual(['rooms-00001', 'token', 'generateAccessToken']);
  expect(await read(withToken('of-another-project'))).toEqual([
    expect.stringContaining('invalid_grant'),
    'token',
  ]);
});

test('a key is refused unread, and with no identity nothing is probed', async () => {
  const key = join(
    folderWith({ 'key.json': { type: 'service_account', private_key: 'private' } }),
    'key.json',
  );
  expect(await read({ GOOGLE_APPLICATION_CREDENTIALS: key })).toEqual([
    `${key}: is not a workload identity file, and a key is never used`,
  ]);
  expect(await read({})).toEqual([expect.stringContaining('set GOOGLE_APPLICATION_CREDENTIALS')]);
});
