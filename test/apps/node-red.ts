import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../bench/measure.ts';
import { freePort } from '../support/ports.ts';
import { launch } from './launch.ts';

/** An empty Node-RED on loopback, with telemetry, update checks and the catalogue of nodes off. */
export async function startNodeRed(program) {
  const [home, port] = [scratch(), await freePort()];
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { palette: { allowInstall: false } },
    editorTheme: { tours: false, palette: { catalogues: [] } },
    credentialSecret: false,
    logging: { console: { level: 'off' } },
  };
  writeFileSync(join(home, 'settings.cjs'), `module.exports = ${JSON.stringify(settings)}`);
  return launch(`http://127.0.0.1:${port}`, process.execPath, [
    program,
    '--userDir',
    home,
    '--settings',
    join(home, 'settings.cjs'),
  ]);
}
