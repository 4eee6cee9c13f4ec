import { globSync, readdirSync, readFileSync } from 'node:fs';
import { Firestore, Query } from '@google-cloud/firestore';
import { PassThroughClient } from 'google-auth-library';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startGoogle } from '../../infra/demo/google/google.ts';
import { SERVICE_ACCOUNT } from '../../infra/demo/google/identity.ts';
import { infrastructureVariables } from '../../infra/gcp/variables.ts';
import { listen } from '../../infra/local/listen.ts';
import { readConfig } from '../../shared/config/read-config.ts';
import { googleCallers } from '../../shared/function/google-identity.ts';
import { wrap } from '../../shared/function/wrapper.ts';
import { taskSchemas } from '../../shared/queue/queue.ts';
import { firestoreStore } from '../../shared/store/firestore.ts';
import { functionTable } from '../support/image.ts';
import { criteria, startService } from '../support/service.ts';

const sourceOf = (...patterns) =>
  globSync(patterns)
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');
const found = (text, pattern) =>
  [...new Set([...text.matchAll(pattern)].map((match) => match.slice(1).find(Boolean)))].sort();
const code = sourceOf('functions/**/*.ts', 'shared/**/*.ts');
const terraform = sourceOf('infra/gcp/*.tf');

test('every function, and every queue, has its counterpart', () => {
  expect(Object.keys(functionTable).sort()).toEqual(readdirSync('functions'));
  expect(Object.keys(functionTable).filter((name) => functionTable[name].queue)).toEqual(
    Object.keys(taskSchemas),
  );
});

test.each(readdirSync('functions'))('%s is granted what its code uses, and no more', (name) => {
  const own = sourceOf(`functions/${name}/**/*.ts`);
  const asks = found(own, /(?:enqueue\(\s*|comeBackLater\([\w.]+, |to: )'(\w+)'|(taskRoute)\(/g).map((to) =>
    to === 'taskRoute' ? 'clerk' : to,
  );
  const { uses, asks: granted, public: isPublic = false } = functionTable[name];
  expect([uses.toSorted(), granted.toSorted(), isPublic]).toEqual([
    found(own, /cloud\.(\w+)\(/g),
    [...new Set(asks)].sort(),
    own.includes('public: true'),
  ]);
});

test('every setting that a function reads is given to it', () => {
  const notInTheCloud = /_ENDPOINT$|^PROOF_(CERTIFICATES_URL|BROWSER)$|^GOOGLE_APPLICATION_CREDENTIALS$/;
  const read = found(code, /\b((?:PROOF|GOOGLE)_[A-Z_]*[A-Z])\b/g).filter(
    (name) => !notInTheCloud.test(name),
  );
  const given = [
    ...found(terraform, /^ +([A-Z_]+) += /gm),
    ...Object.keys(functionTable).map((name) => `PROOF_${name.toUpperCase()}_URL`),
  ];
  expect(read.filter((name) => !given.includes(name))).toEqual([]);
  expect(read.length).toBeGreaterThan(10);
});

test('every Firestore query has its index', async () => {
  const indexes = JSON.parse(readFileSync('infra/gcp/indexes.json', 'utf8'));
  expect(indexes.collections).toEqual(found(code, /\bkind\(\s*'([\w-]+)'/g));
  expect(
    globSync('{functions,shared}/**/*.ts').filter((file) => sourceOf(file).includes('.collection(')),
  ).toEqual(['shared/store/firestore.ts']);

  const queries = [];
  const asking = vi.spyOn(Query.prototype, 'get').mockImplementation(async function () {
    queries.push(this.toProto().structuredQuery);
    return { docs: [] };
  });
  onTestFinished(() => asking.mockRestore());
  const firestore = new Firestore({ projectId: 'demo', authClient: new PassThroughClient() });
  for (const descending of [false, true])
    await firestoreStore(firestore).list('plans', { above: 'a', below: 'b', limit: 1, descending });
  expect(found(JSON.stringify(queries), /"fieldPath":"(\w+)"/g)).toEqual([indexes.field]);
  expect(queries.map(({ orderBy: [{ direction }] }) => direction)).toEqual(indexes.orders);
});

test("the config gives every variable that has no default and is not the build's own", () => {
  const text = `gitlab: { url: "https://gitlab.example/" }
alerts: { webhook: [[secret.pager]] }
projects: [{ id: a/b, url: "https://a.example", headers: { x-key: "[[secret.KEY]]" }, rollback: { service: projects/p/locations/r/services/s } }]`;
  const variables = infrastructureVariables(readConfig(text).config, text);
  const wanted = terraform
    .split(/^variable /m)
    .slice(1)
    .filter((block) => !/^ +default /m.test(block.split('\n}')[0]))
    .map((block) => /\w+/.exec(block)[0]);
  expect(['project', 'region', 'image', ...Object.keys(variables)].sort()).toEqual(wanted.sort());
  expect(variables).toMatchObject({
    gitlab_url: 'https://gitlab.example',
    pager_variable: 'PROOF_SECRET_PAGER',
    needed_variables: [
      'PROOF_GITLAB_TOKEN',
      'PROOF_WEBHOOK_SECRET',
      'PROOF_SECRET_PAGER',
      'PROOF_SECRET_KEY',
    ],
  });
});

test('a token whose signature Cloud Run has taken off counts only behind IAM, and only as one of ours', async () => {
  const google = await startGoogle();
  onTestFinished(google.close);
  const stripped = (claims) =>
    `Bearer ${google.idToken('here', claims).replace(/[^.]+$/, 'SIGNATURE_REMOVED_BY_GOOGLE')}`;
  const trusts = (behindIam) =>
    googleCallers({
      audience: 'here',
      serviceAccounts: [SERVICE_ACCOUNT],
      behindIam,
      certificatesUrl: `${google.url}/certs`,
    });
  const answers = [
    trusts(true)(stripped()),
    trusts(false)(stripped()),
    trusts(true)(stripped({ email: 'x@y.example' })),
    trusts(true)(stripped({ aud: 'there' })),
  ];
  expect(await Promise.all(answers)).toEqual([true, false, false, false]);
});

test('logs carry project, roll and trace', async () => {
  const { ship, logs } = await startService();
  await ship(criteria('A'));
  const ofTasks = logs.filter((line) => line.function !== 'webhook');
  expect([ofTasks.length > 4, ofTasks.filter(({ project, roll }) => !project || !roll)]).toEqual([true, []]);

  const routes = [{ method: 'GET', path: '/', public: true, handle: () => Promise.reject(new Error('No')) }];
  const server = await listen(
    wrap(routes, { name: 'one', googleProject: 'acme', log: (...line) => logs.push(line[2]) }),
  );
  onTestFinished(server.close);
  await fetch(server.url, { headers: { 'x-cloud-trace-context': `${'a'.repeat(32)}/1;o=1` } });
  expect(logs.at(-1)).toMatchObject({
    'logging.googleapis.com/trace': `projects/acme/traces/${'a'.repeat(32)}`,
  });
});
