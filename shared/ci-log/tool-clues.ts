import { type Clue, clues, paragraph, strength } from './clue.ts';

const arrow = /^\s*(?:-->|╭─|┌─)/;
const npm = { more: /^npm (?:ERR!|error)(?! A complete log| +\/\S+\.log| Usage:)/ };

// biome-ignore format: a table reads best with a row a line
export const codeClues: Clue[] = [
  ...clues('compile', strength.none, [
    [/^(?:\S+[:(]\d[\d:,) ]{0,12} )?warning(?:\[\w+\]| \w+\d)?: /i],
  ]),
  ...clues('compile', strength.report, [
    // GCC, Clang, javac, GHC, Swift, mypy, tsc, MSBuild
    [/^\s{0,3}[^\s:]+(?::\d+(?::[\d-]+)?:?|\(\d+(?:,\d+)?\) ?:) (?:- )?(?:fatal )?[eE]rror\b/, { lead: /^In file included from|^\s+from \S+:\d|^\S+: (?:In|At) |required from/, more: /^(?:In file included from|\S+: (?:In|At) |\S+ note: )/ }],
    [/^(?:\S+ ?: )?error [A-Z]{2,4}\d{4}:/],
    [/^\S+\.l?hs:\d+:[\d-]+:$/],
    // rustc, Go, Erlang
    [/^error(?:\[E\d+\])?: /, { ...paragraph, next: arrow }],
    [/^(?:vet: )?\S+\.go:\d+:\d+: /, { lead: /^# \S/ }],
    [/^\S+\.[eh]rl:\d+:(?:\d+:)? (?!Warning)/],
    // Maven, sbt, Kotlin
    [/^\[(?:ERROR|error)\] (?:-- .*)?\S+\.(?:java|scala|kt|groovy):\[?\d/, { more: /^\[(?:ERROR|error)\] {2}/ }],
    [/^e: \S+\.kts?\b/],
    // Elixir, xcpretty, TeX, CMake, bundlers
    [/^\*\* \((?:Compile|Syntax|TokenMissing)Error\)/, { lead: /^== Compilation error/ }],
    [/❌\W{1,4}(?:\w+\/|error|ld:|Undefined)/],
    [/^! (?:\w+ (?:\w+ )?[eE]rror|Undefined|Missing|Emergency|Extra|Too many|File ended|I can't|Misplaced|Paragraph)/, { more: /^(?:l\.\d+|<\w)/ }],
    [/^CMake Error\b/],
    [/^(?:ERROR in |✘ \[ERROR\]|error during build:|Failed to compile\.)/, { more: /^(?:Module |\S*Error|Type error|\.\/|TS\d|\[|file: )/ }],
    // Linkers
    [/undefined reference to|multiple definition of|^Undefined symbols for|\bld: (?:error|cannot find|library not)|error LNK\d/, { lead: /: [Ii]n function/ }],
  ]),
  ...clues('lint', strength.listed + 0.5, [
    // ESLint, stylelint, Biome, Prettier
    [/^\s+\d+:\d+\s+(?:error|✖)\s/, { lead: /^\S+\.\w+$|^\s+\d+:\d+\s/, more: /^\s+\d+:\d+\s/ }],
    [/^\S+ (?:lint\/|assist\/|format |parse |organizeImports).*━━/, { next: /^\s+[×✖] /}],
    [/^\[warn\] \S+\.\w+$/, { more: /^\[warn\] / }],
    // Flake8, Pylint, Ruff, RuboCop, markdownlint, TSLint, Checkstyle, HLint
    [/^\S+:\d+:(?:\d+:?)? (?:\[?[A-Z]{1,4}\d{3,4}\b|[CWEF]: )|^\S+:\d+ MD\d/, { more: /^(?!\d+ files? inspected).*\^$/ }],
    [/^(?:[A-Z]{1,4}\d{3,4}|unformatted:|invalid-syntax:) /, { ...paragraph, next: arrow }],
    [/^(?:ERROR: |\[ant:checkstyle\] \[ERROR\] )\S+(?:\[\d+, \d+\]|:\d+:\d+)/],
    [/^\S+\.hs:\d+:[\d-]+: (?:Warning|Suggestion): /, { ...paragraph, next: /^Found:/ }],
    // Black, rustfmt, ShellCheck, awesome_bot, PHP_CodeSniffer
    [/^[Ww]ould reformat:? /],
    [/^Diff in \S+/, { more: /^[-+ ]/ }],
    [/^In \S+ line \d+:$/, { ...paragraph, next: /\^.* SC\d+/ }],
    [/^> (?:Links|Dupes)$/, { next: /^ +\d+\. \[L\d/, until: /^(?:> |$)/ }],
    [/^FILE: \S/, { next: /^FOUND \d+ ERROR/, until: /^$/ }],
  ]),
  // pre-commit names the hook, and the hook's own report says more.
  ...clues('lint', strength.likely, [
    [/\.{4}Failed$/, { more: /^- (?:hook|exit|files)/ }],
  ]),
];

const network =
  'ETIMEDOUT|ECONNRESET|EAI_AGAIN|ESOCKETTIMEDOUT|ERR_SOCKET_TIMEOUT|E429|E50[0234]|socket hang up';
const outage =
  '429 +Too Many|50[0234]:? +(?:Internal|Bad Gateway|Service|Gateway)|(?:Could not resolve(?: host)?|ENOTFOUND):? .?[\\w.-]{0,40}(?:registry|pypi|github|gitlab|debian|ubuntu|maven|crates|rubygems)|[Tt]emporary (?:failure|error)|Empty reply from server|[Cc]onnection (?:timed out|reset)|TLS handshake timeout|i/o timeout';
const fetcher =
  'npm (?:ERR!|error)|\\s*ERR_PNPM|error An unexpected|fatal: unable to access|E: Failed to fetch|ERROR: (?:failed to solve|HTTP error|Could not install)|go: |(?:docker: )?Error response from daemon|Gem::RemoteFetcher|\\[ERROR\\].{0,300}Could not transfer';

/** These say what is wrong, in whichever tool's passage they stand. */
// biome-ignore format: a table reads best with a row a line
export const meanings: Clue[] = [
  ...clues('timeout', strength.verdict, [
    [/^ERROR: Job failed.{0,30}(?:execution took longer than|[Tt]ime(?:d )?out$)|^WARNING: .{0,40}script could not run to completion because the timeout/],
    [/^(?:No output has been received in the last|The job exceeded the maximum time limit|Timeout \(\d+ minutes\) reached)/, { more: /^Check the details/ }],
  ]),
  // An image that does not exist is the project's mistake.
  ...clues('dependency', strength.verdict, [
    [/^ERROR: (?:Job|Preparation) failed.*(?:manifest unknown|manifest for \S+ not found|: not found|pull access denied|invalid reference format|InvalidImageName)/],
  ]),
  ...clues('infrastructure', strength.verdict, [
    [/^ERROR: (?:Job failed \(system failure\)|Job failed: .{0,80}(?:pull(?:ing)? image|image pull))/],
  ]),
  ...clues('other', strength.verdict, [
    [/^The (?:log length has exceeded|job exceeded the maximum log length)/],
  ]),
  ...clues('infrastructure', strength.listed, [
    [/[Nn]o space left on device(?!, watch)|toomanyrequests: /],
    [new RegExp(`^(?:${fetcher}).*(?:\\b(?:${network})\\b|${outage})`), npm],
    [/^\s+\[\d+\] (?:Couldn't|Could not) resolve host.*crates/],
    [/^curl: \(\d+\) .*(?:error: (?:429|50[234])|Temporary failure)/],
    [/^(?:WARNING: | +)Retrying \(Retry\(total=0.*(?:Temporary failure|timed out|Connection reset)|urllib3\.exceptions\.ReadTimeoutError/, { more: /^ERROR: / }],
  ]),
  ...clues('dependency', strength.likely, [
    [/^npm (?:ERR!|error) code (?:ERESOLVE|E40[134]|ETARGET|EUSAGE|EINTEGRITY|EBAD\w+|ENOTSUP|ENOVERSIONS|ENOTFOUND)/, npm],
    [/^(?:Error:)?\W{0,3}ERR_PNPM_(?!RECURSIVE|NO_SCRIPT)/, { until: /^Progress: / }],
    [/^error (?:Couldn't find (?:any versions|package)|Your lockfile|.*The engine "|An unexpected error occurred: "http)|YN00(?:28|35|82): /],
    [/Could not find a version that satisfies|No matching distribution found|ResolutionImpossible|No solution found when resolving|version solving failed|^(?:PackagesNotFound|Unsatisfiable)Error|^ResolvePackageNotFound|lock ?file .{0,40}needs to be updated/],
    [/^(?:Bundler could not find|Could not find (?:gem )?\S+ in |Gem::\w+Error|An error occurred while installing|Your requirements could not be resolved)/],
    [/Could not resolve (?:all )?(?:dependencies|files|artifacts)|Could not (?:find|transfer) artifact|[Uu]nresolved dependenc|Error: While constructing the build plan/],
    [/^E: (?:Unable to|Package |Failed to fetch|Version |There (?:are|were) )|^The following packages have unmet|^ERROR: unable to select packages/],
    [/failed to select a version|no matching package named|cannot find package "|no required module provides|missing go\.sum entry|unknown revision /],
    [/(?:Error: |^)Cannot find (?:module|package) '[^./]|No module named|cannot load such file|^Can't locate \S+ in @INC|there is no package called|^ERROR: dependenc.{0,200} not available/],
  ]),
  ...clues('command', strength.error + 1, [
    [/: command not found|(?:sh|line \d+|: \d+): [^:]{1,200}: (?:not found|Permission denied|No such file or directory)$/],
    [/^npm (?:ERR!|error) [Mm]issing script|ERR_PNPM_NO_SCRIPT|^error Command ".*" not found|\*\*\* No (?:rule to make|targets)/],
  ]),
];

// biome-ignore format: a table reads best with a row a line
export const generalClues: Clue[] = [
  ...clues('other', strength.none, [
    [/^npm (?:ERR!|error) (?:Usage:|Did you mean|To see a list)/, { more: /^npm (?:ERR!|error)/ }],
  ]),
  ...clues('other', strength.error + 1, [
    [/Traceback \(most recent call last\)/, { more: /^[\w.]+(?:Error|Exception|Exit|Exist|Found|Interrupt|Configured)\b|^(?:During handling|The above exception)/ }],
    [/^(?:panic: |fatal error: )/, { until: /^(?:FAIL|exit status)/ }],
    [/^thread '.*' (?:\(\d+\) )?panicked at/, paragraph],
    [/^\*\* \(\w|^Exception in thread |^(?:PHP )?(?:Fatal|Parse) error: |^Unhandled [Ee]xception|^configure: error/],
    [/^\S+:\d+:in [`'].*\([\w:]+\)$/],
    [/^(?:rake|rails) aborted!/, { until: /^(?:$|Tasks: |\(See full)/ }],
    [/^\* What went wrong:|^Warning, treated as error:/, paragraph],
    [/Segmentation fault|\(core dumped\)|(?:^|\d )Killed\b|heap out of memory|OutOfMemoryError/],
  ]),
  ...clues('other', strength.error, [
    [/^\s*(?:Uncaught )?[\w.:$\\]*(?:Error|Exception)(?: \[\w+\])?(?::|$)/, { lead: /^\s*\^+$|^\s*throw |^(?:file:|node:|\/)\S+:\d+$/ }],
    [/^npm (?:ERR!|error) /, npm],
    [/^\W{0,4}(?:[\w./+-]{1,60}: )?(?:error|fatal|Error|Fatal|ERROR|FATAL|CRITICAL|FAILURE|Failure|E(?=:))(?:$|[:\]! ])|^Error in /],
    [/coverage threshold .{0,60}not met|Required test coverage .{0,30}not reached|treating (?:them )?as errors/],
    [/ at \S+ line \d+(?:\.$|, near)/],
    [/^(?:diff --git |--- \S)/, { next: /^@@ /, more: /^(?:[-+ @]|index |diff )/ }],
  ]),
  ...clues('other', strength.hint + 1, [
    [/^\s*[^\s:]+\.[a-zA-Z]{1,6}:\d+(?::\d+)?(?:: ?\S| [A-Z])/],
    [/\b(?:ERROR|FATAL|FAIL(?:ED|URE)?|DISCONNECTED)\b|\b(?:[eE]rror|fatal):|[a-z](?:Error|Exception):/],
  ]),
  ...clues('other', strength.hint, [
    [/(?<![\w/.-])(?:errors?|crash(?:ed)?|terminated|fail(?:ed|ures?|s|ing)?|cannot|can't|could(?: not|n't)|unable to|not (?:found|defined|exist|set|allowed)|no such|denied|refused|invalid|unexpected|undefined|missing|exceed(?:ed|s)|timed out|aborted|mismatch|issues|violations?)(?![\w/-]|\.\w)/i],
  ]),
];
