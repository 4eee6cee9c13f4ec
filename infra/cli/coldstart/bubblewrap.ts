import { connect } from 'node:net';
import { SCRIPT_FILE } from '../../../functions/coldstart/files/files.ts';
import { networkVariables } from '../../../functions/coldstart/files/script.ts';
import { services } from '../../../functions/coldstart/services.ts';
import type { ServiceName } from '../../../shared/coldstart/plan.ts';
import { condaPackage } from './conda.ts';
import { execute, type Room, RoomLacks } from './room.ts';

/** The conda-forge package of a service, and what starts it. */
const servers: Partial<Record<ServiceName, [spec: string, start: string]>> = {
  redis: ['redis-server', 'redis-server --bind 127.0.0.1 --dir /tmp'],
  postgres: [
    'postgresql=16',
    'initdb -A trust -U postgres /tmp/postgres && postgres -D /tmp/postgres -k /tmp',
  ],
  mongodb: ['mongodb', 'mkdir /tmp/mongo && mongod --dbpath /tmp/mongo'],
};
const condaNames = new Map(
  Object.entries({
    'libpq-dev': 'libpq',
    'postgresql-client': 'postgresql=16',
    'redis-tools': 'redis-server',
    sqlite3: 'sqlite',
    'poppler-utils': 'poppler',
    'build-essential': 'compilers',
  }),
);

const system = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib64',
  '/etc/alternatives',
  '/etc/ssl',
  '/etc/pki',
  '/etc/ca-certificates',
  '/etc/resolv.conf',
  '/etc/hosts',
  '/etc/nsswitch.conf',
  '/etc/passwd',
  '/etc/group',
  '/etc/ld.so.cache',
  '/etc/os-release',
];

/** No home, no host processes, no variables, and nothing to write on but the copy. The network is the host's. */
export const confinement = [
  ...['--unshare-all', '--share-net', '--unshare-user', '--uid', '65534', '--gid', '65534'],
  ...['--die-with-parent', '--new-session', '--clearenv'],
  ...system.flatMap((path) => ['--ro-bind-try', path, path]),
  ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
];

export const bubblewrapRoom: Room = async (folder, setup, signal) => {
  for (const { title, port } of Object.values(services))
    if (await isListening(port))
      throw new RoomLacks(
        `This machine's ${title} (port ${port}) is within reach of a project under bubblewrap, whose tests may empty it. Stop it, or install Docker or Podman`,
      );

  const started = setup.services.map(({ name }) => {
    if (!servers[name]) throw new RoomLacks(`${services[name].title} needs Docker or Podman`);
    return servers[name];
  });
  const { name, version } = setup.runtime;
  const specs = [
    `${name === 'node' ? 'nodejs' : name}=${version}`,
    ...setup.system_packages.map((one) => condaNames.get(one.name) ?? one.name),
    ...started.map(([spec]) => spec),
  ];
  const prefixes: string[] = [];
  for (const spec of specs) prefixes.push(await condaPackage(spec, signal));

  const environment = {
    ...Object.fromEntries(networkVariables.map((variable) => [variable, process.env[variable]])),
    PATH: [...prefixes.map((prefix) => `${prefix}/bin`), '/usr/bin', '/bin'].join(':'),
    LANG: 'C.UTF-8',
  };
  const script = [
    'exec 2>&1',
    ...started.map(([, start]) => `(${start}) > /dev/null 2>&1 &`),
    `bash ${SCRIPT_FILE}`,
  ];
  return execute(
    'bwrap',
    [
      ...confinement,
      ...prefixes.flatMap((prefix) => ['--ro-bind', prefix, prefix]),
      ...Object.entries(environment).flatMap(([variable, value]) =>
        value ? ['--setenv', variable, value] : [],
      ),
      ...['--bind', folder, '/project', '--chdir', '/project', 'bash', '-c', script.join('\n')],
    ],
    signal,
  );
};

function isListening(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, 'localhost', () => resolve(Boolean(socket.destroy()))).on('error', () =>
      resolve(false),
    );
  });
}
