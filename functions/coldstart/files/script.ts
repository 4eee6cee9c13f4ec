import type { Runtime, Setup } from '../../../shared/coldstart/plan.ts';
import { services } from '../services.ts';

/** How a machine reaches its package registries. A newcomer has these too. */
export const networkVariables = [
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'http_proxy', 'https_proxy', 'no_proxy'],
  ...['SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS', 'PIP_CERT', 'REQUESTS_CA_BUNDLE'],
];

export const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** An image's user is root, for whom npm 6 and earlier skip the project's own install scripts. */
export function rootSettings({ name, version }: Runtime): string[] {
  return name === 'node' && Number.parseInt(version, 10) < 15 ? ['npm_config_unsafe_perm=true'] : [];
}

/** The commands that give a bare runtime its package manager and the tools that the steps take for granted. */
export function toolCommands({ package_manager: { name, version }, runtime, steps }: Setup): string[] {
  if (runtime.name === 'python') {
    const used = (tool: string) =>
      tool === name || steps.some(({ run }) => run.replace(/^python3? -m /, '').startsWith(tool));
    const tools = ['uv', 'poetry', 'pipenv', 'tox', 'nox', 'virtualenv'].filter(used);
    return tools.length > 0 ? [`pip install ${tools.join(' ')}`] : [];
  }
  if (name === 'npm') return [];
  // Yarn 2 and later are not on npm under that name.
  const tool =
    name === 'yarn' && Number.parseInt(version ?? '1', 10) > 1
      ? 'corepack'
      : version
        ? `${name}@${version}`
        : name;
  return [`npm install --global --force ${tool}`];
}

const helpers = String.raw`
fail() { printf '\nCOLDSTART STEP %s FAIL %s\n' "$step" "$1"; exit 1; }
begin() { step=$1; printf '\nCOLDSTART STEP %s START %s\n' "$1" "$2"; }
pass() { printf '\nCOLDSTART STEP %s OK %s\n' "$step" "$1"; }

# In this shell, so that cd, export and source last.
run_setup() {
  begin "$@"
  eval "$2" < /dev/null || fail "exit $?"
  pass
}

run_test() {
  begin "$@"
  CI=true timeout 900 bash -o pipefail -c "$2" < /dev/null > "$output" 2>&1
  local status=$?
  cat "$output"
  [ $status = 0 ] || fail "exit $status"
  sed -i 's/\x1b\[[0-9;]*m//g' "$output"
  local ran=$(sed -n 's/^Ran \([0-9]*\) test.*/\1/p' "$output" | head -1)
  grep -aq "^OK (skipped=$ran)" "$output" && fail "no tests ran"
  if grep -aEqi '\b[1-9][0-9]* (passing|passed|(tests?|specs?|assertions?)( passed|,|$))|^(#|ℹ) pass +[1-9]|^Ran [1-9]|^ +Passed: +[1-9]' "$output"; then
    pass "tests ran"
  elif grep -aEqi '\b0 (passing|passed|tests|specs)\b|^(#|ℹ) (tests|pass) +0|no tests? (files )?(found|ran)|collected 0 items|^ +Total: +0$|^1\.\.0|^(Tests:|=*) *[0-9]+ skipped' "$output"; then
    fail "no tests ran"
  else
    pass "no count of tests"
  fi
}

server_processes() { grep -alxz "COLDSTART_SERVER=$$" /proc/[0-9]*/environ 2> /dev/null | cut -d/ -f3; }

# Only a port of the server's own counts, so that nothing else can answer for it.
server_ports() {
  for pid in $(server_processes); do readlink /proc/$pid/fd/* 2> /dev/null; done | tr -dc '0-9a-z:\n' | sed -n 's/^socket://p' |
    while read -r inode; do
      cat /proc/net/tcp* | awk -v inode="$inode" '$4 == "0A" && $10 == inode { sub(/.*:/, "", $2); print $2 }'
    done
}

run_server() {
  begin "$@"
  COLDSTART_SERVER=$$ bash -o pipefail -c "$2" < /dev/null > "$output" 2>&1 &
  local server=$! port= answer= deadline=$((SECONDS + 90))
  while [ -z "$port" ] && [ $SECONDS -lt $deadline ] && [ -n "$(sleep 0.2; server_processes)" ]; do
    port=$(server_ports | sort | head -1)
    # A watcher outlives the server that it started.
    grep -aq 'app crashed' "$output" && break
  done
  if [ -n "$port" ]; then
    port=$((16#$port))
    answer=$(curl --silent --noproxy '*' --max-time 60 --output /dev/null --write-out '%{http_code}' "http://localhost:$port/")
    # A server often listens first and reaches for its database next.
    sleep 2
  fi
  local alive=$(server_processes) listening=$(server_ports)
  [ -z "$alive" ] || kill -KILL $alive 2> /dev/null
  wait $server 2> /dev/null
  local status=$?
  cat "$output"
  if [ -z "$alive" ]; then
    [ $status = 0 ] || fail "exit $status"
    pass "ended by itself"
  else
    [ -n "$listening" ] || fail "nothing listens"
    case $answer in [1-4]??) pass "port $port answered $answer" ;; *) fail "port $port answered $answer" ;; esac
  fi
}

await_port() {
  for _ in $(seq 300); do (: < "/dev/tcp/127.0.0.1/$1") 2> /dev/null && return; sleep 0.2; done
  echo "Nothing listens on port $1"; return 1
}
`;

/** The script that a clean container runs. */
export function runScript(setup: Setup): string {
  const { name, version } = setup.runtime;
  const kept = [
    'PATH',
    'PWD',
    'LANG',
    'TMPDIR',
    ...networkVariables,
    ...setup.variables.filter((variable) => variable.from_ci).map((variable) => variable.name),
  ];
  const preparation = [
    ...(name === 'python' && !version.startsWith('2') ? ['python -m venv "$HOME/.local"'] : []),
    ...toolCommands(setup),
    ...setup.services.map((service) => `await_port ${services[service.name].port}`),
  ];
  return `#!/usr/bin/env bash
# Written by Cold Start from plan.yml. Edit that file, not this one.
set -o pipefail
cd "$(dirname "$0")/.." || exit 1

# A newcomer has none of this machine's variables, and an empty home.
for name in $(compgen -e); do
  case $name in ${kept.join('|')}) ;; *) unset "$name" 2> /dev/null ;; esac
done
export HOME=$(mktemp -d)
export PATH=$HOME/.local/bin:$PATH npm_config_prefix=$HOME/.local ${['PYTHONUNBUFFERED=1', ...rootSettings(setup.runtime)].join(' ')}
output=$(mktemp)
${helpers}
real=$(${name} --version 2>&1 | grep -Eo '[0-9]+\\.[0-9]+\\.[0-9]+' | head -1)
echo "COLDSTART RUNTIME ${name} $real"
case $real. in ${version}.*) ;; *) echo "COLDSTART UNAVAILABLE ${name} ${version}"; exit 1 ;; esac

${[
  ...(preparation.length > 0 ? [`run_setup 0 ${quoted(preparation.join(' && '))}`] : []),
  ...setup.steps.map(({ kind, run }, index) => `run_${kind} ${index + 1} ${quoted(run)}`),
].join('\n')}
echo "COLDSTART DONE"
`;
}
