import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { freePort } from './ports.ts';

function emulatorJar() {
  const sdks = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'gcloud'))
    .filter(existsSync)
    .map((gcloud) => join(realpathSync(gcloud), '../..'));
  const jars = [...sdks, '/usr/lib/google-cloud-sdk'].map((sdk) =>
    join(sdk, 'platform/cloud-firestore-emulator/cloud-firestore-emulator.jar'),
  );
  return jars.find(existsSync);
}

export default async function setup({ provide }) {
  // The command and the functions are tested as they ship.
  execFileSync(process.execPath, ['infra/build/bundle.ts'], { stdio: 'inherit' });

  const jar = emulatorJar();
  const port = await freePort();
  const main = 'com.google.cloud.datastore.emulator.firestore.CloudFirestore';
  const emulator =
    jar &&
    spawn(
      'java',
      ['-XX:TieredStopAtLevel=1', '-cp', jar, main, '--host', '127.0.0.1', '--port', String(port)],
      { stdio: 'ignore' },
    ).on('error', () => {});
  if (!emulator?.pid)
    console.warn(
      "\n!!! SKIPPING the Firestore tests: they need Java and Google's emulator (gcloud components install cloud-firestore-emulator).\n",
    );
  provide('firestore', emulator?.pid ? `127.0.0.1:${port}` : '');

  const scratch = mkdtempSync(join(tmpdir(), 'proof-tests-'));
  provide('scratch', scratch);

  return () => {
    emulator?.kill();
    rmSync(scratch, { recursive: true, force: true });
  };
}
