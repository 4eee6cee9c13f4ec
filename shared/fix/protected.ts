import { pathMatcher } from '../config/paths.ts';
import { yamlScalars } from '../input/yaml-tree.ts';

const MAX_INCLUDES = 20;

const words = (list: string) => list.trim().split(/\s+/);

/** What decides whether a fix is right, or what it runs on. A fix can't be its own judge. */
const protectedKinds = {
  'the pipeline': words(`
    *gitlab-ci*.{yml,yaml} .gitlab .github .ci /ci .circleci Jenkinsfile* cloudbuild*.{yml,yaml,json} Dockerfile*
    *.Dockerfile Containerfile CODEOWNERS .gitattributes .gitmodules .semgrepignore .gitleaks*`),
  'our config': words('proof.{yml,yaml}'),
  'a plan': words(
    '.proof /proof **/{plans,proof,proofs}/**/*.{json,yml,yaml,md} *.{plan,proof}.{json,yml,yaml,md} plan.{json,yml,yaml}',
  ),
  'a test': words(`
    test tests __tests__ __mocks__ __snapshots__ spec specs e2e cypress testdata *.{test,spec,cy}.* *_{test,spec}.*
    test_*.py tests.py conftest.py pytest.ini tox.ini phpunit.xml* {jest,vitest,playwright,cypress,karma}.conf*.* .mocharc*`),
  'a dependency manifest': words(`
    package.json pnpm-workspace.yaml deno.{json,jsonc} .npmrc .yarnrc* .yarn requirements*.{txt,in} constraints*.txt
    **/requirements/*.{txt,in} pyproject.toml setup.{py,cfg} Pipfile environment.{yml,yaml} Gemfile *.gemspec go.{mod,work}
    Cargo.toml composer.json pom.xml *.gradle *.gradle.kts libs.versions.toml build.sbt *.{csproj,fsproj} packages.config
    Directory.Packages.props mix.exs pubspec.yaml Podfile Package.swift`),
  'a lock file': words(
    '*.{lock,lockb,lockfile} *[-.]lock.{json,yaml,yml} npm-shrinkwrap.json go.sum Package.resolved .terraform.lock.hcl',
  ),
};

/** Says what kind of protected thing a path is, if it is one. */
export type Protection = (path: string) => string | undefined;

export function protection(configured: string[], pipelineFiles: string[]): Protection {
  const kinds = Object.entries({ ...protectedKinds, 'listed in `guard.protect`': configured }).map(
    ([kind, globs]) => ({ kind, matches: pathMatcher(globs) }),
  );
  const isPipeline = pathMatcher(pipelineFiles.map((path) => `/${path}`));
  return (path) => (isPipeline(path) ? 'the pipeline' : kinds.find(({ matches }) => matches(path))?.kind);
}

/** The pipeline's first file, and the local files that it includes, wherever they are kept. Where not all can be known, any YAML may be one. */
export async function pipelineFiles(
  first: string,
  read: (path: string) => Promise<string | undefined>,
): Promise<string[]> {
  const files = new Set([first]);
  for (const path of files) {
    const source = path.includes('*') ? undefined : await read(path);
    const scalars = yamlScalars(source ?? '');
    for (const { keys, value } of scalars ?? [])
      if (keys.includes('include') && /^[^:]{1,1000}\.ya?ml$/.test(value))
        files.add(value.replace(/^\//, ''));
    if (!scalars || files.size > MAX_INCLUDES) return [first, '**/*.{yml,yaml}'];
  }
  return [...files];
}
