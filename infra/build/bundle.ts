import { readdirSync, rmSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import grammar from '../../functions/coldstart/plan/rst-grammar.ts';
import manifest from '../../package.json' with { type: 'json' };

// Loading these file by file would be most of the time that a command takes to start.
// A parser that does much work stays outside: the bundle turns its constants into variables, which slows it by a third.
const inlined = [
  'zod',
  'yaml',
  'markdown-it',
  'fastest-levenshtein',
  'hono',
  'ipaddr.js',
  'otpauth',
  'p-limit',
  'picomatch',
  'jsonc-parser',
  'smol-toml',
  'resolve.exports',
];

const grammarAsBytes: Plugin = {
  name: 'grammar-as-bytes',
  setup: ({ onLoad }) =>
    onLoad({ filter: /rst-grammar\.ts$/ }, () => ({ contents: grammar, loader: 'binary' })),
};

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: [
    'infra/cli/proof.ts',
    'infra/gcp/compile.ts',
    ...readdirSync('functions').map((name) => `functions/${name}/index.ts`),
  ],
  outbase: '.',
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  external: Object.keys(manifest.dependencies).filter((name) => !inlined.includes(name)),
  // The same parsers as ES modules, which lets the bundler drop what we don't call.
  alias: { yaml: './node_modules/yaml/browser/index.js', 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  plugins: [grammarAsBytes],
  logLevel: 'warning',
});
