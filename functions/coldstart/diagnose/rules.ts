import { type ServiceName, serviceNames } from '../../../shared/coldstart/plan.ts';
import { services } from '../services.ts';
import { type Versions, versionsWanted } from './runtime-rules.ts';

/** What one line of a log says is wrong. */
export type Cause =
  | { kind: 'runtime_version'; wanted: Versions }
  | { kind: 'missing_package'; name: string; isProgram?: boolean }
  | { kind: 'missing_system_package'; name: string | undefined }
  | { kind: 'missing_service'; name: ServiceName }
  | { kind: 'missing_variable'; variables: string[] }
  | { kind: 'missing_build_step' | 'app_bug' | 'transient' };

/** A program, header or library, and the Debian package that has it. */
const debianPackages = new Map(
  Object.entries({
    'build-essential': 'make gcc g++ cc c++',
    'libpq-dev': 'pg_config libpq-fe.h libpq.so',
    'default-libmysqlclient-dev': 'mysql_config mariadb_config mysql.h',
    'postgresql-client': 'psql createdb pg_isready',
    'redis-tools': 'redis-cli',
    'default-jre-headless': 'java',
    'libcairo2-dev': 'cairo.h libcairo.so',
    'libssl-dev': 'ssl.h opensslv.h',
    'libffi-dev': 'ffi.h',
    'libxml2-dev': 'xmlversion.h xml2-config',
    'libjpeg-dev': 'jpeglib.h',
    'zlib1g-dev': 'zlib.h',
    'libvips-dev': 'vips8 libvips.so',
    'poppler-utils': 'pdftotext pdftoppm pdfinfo',
    'tesseract-ocr': 'tesseract',
    'protobuf-compiler': 'protoc',
    libgl1: 'libGL.so',
    libnss3: 'libnss3.so',
    libmagic1: 'libmagic',
    imagemagick: 'convert magick identify',
    graphicsmagick: 'gm',
    graphviz: 'dot',
    ffmpeg: 'ffmpeg ffprobe',
    ripgrep: 'rg',
    gettext: 'msgfmt envsubst',
    python3: 'python3 Python',
  }).flatMap(([name, things]) => things.split(' ').map((thing) => [thing, name] as const)),
);
const ownPackage =
  /^(jq|git|curl|wget|zip|unzip|rsync|cmake|pandoc|sqlite3|bc|tree|pkg-config|shellcheck|xsltproc|sox|openssl|ruby)$/;
const packageOfTool = new Map(
  Object.entries({
    tsc: 'typescript',
    _mocha: 'mocha',
    grunt: 'grunt-cli',
    'run-s': 'npm-run-all',
    'run-p': 'npm-run-all',
    ng: '@angular/cli',
  }),
);
const languageTool =
  /^(jest|mocha|vitest|ava|tap|tape|nyc|c8|jasmine|eslint|prettier|standard|xo|tsx|ts-node|webpack|rollup|vite|esbuild|gulp|nodemon|rimraf|cross-env|concurrently|react-scripts|next|yarn|pnpm|pytest|tox|flask|uvicorn|gunicorn|coverage|poetry|pipenv)$/;
const packageOfModule = new Map(
  Object.entries({
    yaml: 'PyYAML',
    PIL: 'Pillow',
    cv2: 'opencv-python',
    bs4: 'beautifulsoup4',
    sklearn: 'scikit-learn',
    dotenv: 'python-dotenv',
    dateutil: 'python-dateutil',
    jwt: 'PyJWT',
    psycopg2: 'psycopg2-binary',
    MySQLdb: 'mysqlclient',
    pkg_resources: 'setuptools',
  }),
);

const builtPath = /(^|\/)(dist|build|out|esm|cjs|\.next|generated)(\/|$)/;
const variable = /\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b/g;

function missingProgram(line: string): Cause | undefined {
  const thing = [
    /(?:^|: )([\w.+-]+): (?:command )?not found$/,
    /command not found: ([\w.+-]+)/,
    /spawn(?:Sync)? ([\w.+-]+) ENOENT/,
    /(?:not found: |Could not find any )(make|Python)\b/,
    /\b(pg_config|mysql_config)(?: executable)? not found/,
    /make(?:\[\d+\])?: ([\w.+-]+): No such file/,
    /fatal error: (?:[\w-]+\/)*([\w.-]+): No such file/,
    /\b(lib[\w+-]+\.so)[.\d]*: cannot open shared object/,
    /failed to find (libmagic)/,
    /command '(?:[\w-]+-)?(gcc|g\+\+|cc)' failed: No such file/,
    /^\s*npm i(?:nstall)? (?:-g|--global) ([\w-]+)$/,
  ].flatMap((pattern) => pattern.exec(line)?.[1] ?? [])[0];
  // Python says the same of a missing data file, so only a program that we know counts.
  const spawned = /FileNotFoundError: .{0,200}: '([\w-]+)'$/.exec(line)?.[1] ?? '';
  const program = thing ?? spawned;
  if (languageTool.test(program) || packageOfTool.has(program))
    return { kind: 'missing_package', name: packageOfTool.get(program) ?? program, isProgram: true };
  const name = ownPackage.test(program) ? program : debianPackages.get(program);
  const isShells = thing && /(sh|line \d+): |ENOENT|fatal error|shared object/.test(line);
  return name || isShells ? { kind: 'missing_system_package', name } : undefined;
}

function missingModule(line: string): Cause | undefined {
  if (
    /Could not find a production build|did not initialize yet|Failed to resolve entry for package/.test(line)
  )
    return { kind: 'missing_build_step' };
  const module = /No module named '?(\w+)(\.?)/.exec(line);
  if (module?.[1]) return { kind: 'missing_package', name: packageOfModule.get(module[1]) ?? module[1] };
  const path = /(?:Cannot find (?:module|package)|Can't resolve|Failed to resolve import) ['"]([^'"]+)/.exec(
    line,
  )?.[1];
  const opened = /ENOENT: no such file or directory, \w+ '([^']+)'/.exec(line)?.[1];
  const name = /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*(?=\/|$)/.exec(path ?? '')?.[0];
  if (name) return { kind: 'missing_package', name };
  const file = path ?? opened ?? '';
  // A checkout may itself be under /build, and lib is source as often as not, but for its index.
  const isBuilt = builtPath.test(file.replace(/^\/\w+/, '')) || /(^|\/)lib(\/index(\.js)?)?\/?$/.test(file);
  if (isBuilt && !file.includes('node_modules/')) return { kind: 'missing_build_step' };
  return path ? { kind: 'app_bug' } : undefined;
}

function missingService(line: string): Cause | undefined {
  if (
    !/ECONNREFUSED|connection refused|could(n't| not) connect|can't connect|connect call failed|Error (99|111) connecting|connection to server .{0,200} failed|ENOTFOUND (redis|postgres|mongo|mysql)/i.test(
      line,
    )
  )
    return undefined;
  const name =
    serviceNames.find((one) => new RegExp(`\\b${services[one].port}\\b`).test(line)) ??
    serviceNames.find((one) => services[one].names.test(line));
  return name && { kind: 'missing_service', name };
}

function missingVariable(written: string, before: string): Cause | undefined {
  // Pydantic gives the name on one line, and its complaint on the next.
  const line = /^(E)?\s+Field required/.test(written) ? `${before.split('\n').at(-1)} required` : written;
  const isMissed =
    /\b(required|missing|not (set|defined|found|configured|provided)|unset|unbound variable|must (be (set|provided|defined)|not be empty)|is (undefined|empty)|please (set|provide)|set the)\b/i;
  const key = /^(?:E +)?KeyError: '([A-Z][A-Z\d_]+)'/.exec(line)?.[1];
  // In a traceback, a key is a variable only where it was looked up in the environment.
  if (key && (/environ|frozen os|\bos\.py/.test(before) || (key.includes('_') && !/File "/.test(before))))
    return { kind: 'missing_variable', variables: [key] };
  if (
    !isMissed.test(line) ||
    /(Reference|Name)Error|AssertionError.{0,200}expected|gyp ERR! find|^\s*(throw|raise|if|code:)\b/.test(
      line,
    )
  )
    return undefined;
  const named = /variable:? ["'`]?([A-Z][A-Z\d]{2,})\b/.exec(line)?.slice(1) ?? [];
  const variables = [...new Set([...(line.match(variable) ?? []), ...named])].filter(
    (name) => !/^ERR_|_NOT_FOUND$|_ERROR$/.test(name),
  );
  return variables.length > 0 ? { kind: 'missing_variable', variables } : undefined;
}

const transient =
  /(npm (ERR!|error)|^error|ERR_PNPM|ERROR:).{0,300}(\b(ETIMEDOUT|ECONNRESET|EAI_AGAIN|ESOCKETTIMEDOUT|ERR_SOCKET_TIMEOUT|E429|E50[234])\b|socket hang up)|Temporary failure (in name resolution|resolving)|ReadTimeoutError|\b(429 Too Many|50[23] (Bad Gateway|Service Unavailable))|toomanyrequests|Job failed \(system failure\)/;
const bug =
  /^\s*(E +|\w+: +)?([\w.]*(Assertion|Type|Reference|Syntax|Range|Value|Name|Attribute|Index|Key|ZeroDivision|Import)Error\b|Error: expect|expect\(.*\)\.|assert )|error TS\d+|^\s*(not ok \d|● .* › |FAILED |✖ )|^\s*[1-9]\d* failing/;

/** Warnings, passing tests, and the source that a stack trace quotes. */
const harmless =
  /^\s*(npm warn|warn(ing)?\b|\[warn|\(node:\d+\)|[✓✔√]|ok \d|# Subtest|at |\$ |> |\d+ \|)| PASSED\b|Warning: |\boptional\b|falling back|\bskipp(ing|ed)\b/i;

/** `before` is the few lines above it. */
export function causeIn(line: string, before: string): Cause | undefined {
  // This is pip's last try, and all that it says afterwards is that the package doesn't exist.
  if (line.includes('Retrying (Retry(total=0')) return { kind: 'transient' };
  if (harmless.test(line)) return undefined;
  const wanted = versionsWanted(line);
  if (wanted) return { kind: 'runtime_version', wanted };
  return (
    missingService(line) ??
    missingModule(line) ??
    missingProgram(line) ??
    missingVariable(line, before) ??
    (transient.test(line) ? { kind: 'transient' } : bug.test(line) ? { kind: 'app_bug' } : undefined)
  );
}
