import { type Clue, strength } from './clue.ts';
import { testClues } from './test-clues.ts';
import { codeClues, generalClues, meanings } from './tool-clues.ts';

/** Every tool says what it has to say within this. */
const MAX_MATCHED = 500;

/** What BuildKit, Compose, Turborepo, pnpm, sbt, Ant and clocks put before another tool's line. */
const wrapper =
  /^(?:#\d+ \d+\.\d+(?: |$)|[\w.-]{1,60}[_-]\d+ +\|(?: |$)|[@\w/.-]{1,80}[: ](?:build|test|lint|typecheck|check)[\w:-]{0,30}:(?: |$)|\[info\](?: |$)| +\[(?:exec|javac?|junit)\](?: |$)|\[\d\d:\d\d:\d\d(?:\.\d+)?\] )/;

export const unwrapped = (text: string): string => text.slice(0, MAX_MATCHED).replace(wrapper, '');

/** Passes, skips, warnings, chatter and counts of no failures. */
// biome-ignore format: a table reads best with a row a line
export const harmless = anyOf(
  /^\s*(?:[✓✔√○↓]|ok\b|PASS|SKIP|XFAIL|--- (?:PASS|SKIP)|=== RUN|\[\+\]|\[ +(?:OK|RUN) +\]|# Subtest|Passed )/,
  /(?:\.\.\.? ?| )(?:ok|OK|PASSED|SKIPPED|XFAIL)(?: +\[ *\d+%\]| +\d+ ms.*| \(.{0,100}\))?$/,
  /^\W{0,4}(?:npm (?:WARN|warn|notice|info|http)|(?:warn(?:ing)?|WARN(?:ING)?|Warning(?!, treated)|info|INFO|debug|DEBUG|W(?=:))\b(?!: Retrying \(Retry\(total=0))/,
  /^(?:checking |-- (?:Looking|Performing|Check|Could NOT)|Download|Compiling |Wrote |\+ |> \S+@|Test Case .* (?:passed|started))/,
  /\(ignored\)$|DeprecationWarning/,
);

/** What a tool says last about a failure that was told of above. */
// biome-ignore format: a table reads best with a row a line
export const wrapUp = anyOf(
  /^npm (?:ERR!|error)(?:$| +(?:code (?:ELIFECYCLE|\d)|errno |path |command |workspace |location |Lifecycle |Exit status|Failed at|Test failed|This is (?:prob|most)|A complete log|\/|\S+@\S+ \S+: `|Linux |Darwin |argv |node v|npm +v|Run "npm help))/,
  /^npm ERR! (?:Please include|Make sure you|If you do,|not with npm|Tell the author|You can get|Or if that|There is likely| {4})/,
  /^(?:error Command failed|info Visit |\W{0,3}ELIFECYCLE|error: script ".*" exited|ERROR: "\S+" exited with|Node\.js v\d|\W{0,3}ERR_PNPM_RECURSIVE)/,
  /^(?:g?make(?:\[\d+\])?: (?:\*\*\* (?:\[|Waiting)|Leaving|Target)|\S+: recipe for target|ninja: build stopped|collect2: |\d+ errors? generated|compilation terminated|cc1\w*: )/,
  /^(?:error: (?:[Cc]ould not compile|aborting due|build failed|test failed)|To learn more|For more information|FAIL$|FAIL\t|exit status \d|failures:$|test result: )/,
  /^(?:\[(?:ERROR|error|INFO)\] ?(?:$|-{9}|BUILD FAIL|-> \[Help|To see the full|Re-run Maven|For more inf|\[Help|After correcting| +mvn |Total time|\w+ errors? found)|(?:BUILD|Build) FAILED|FAILURE: Build|\* Try:|Run with --|\* Get more|\*\* [A-Z ]+ FAILED \*\*|\*+ Failed \*+$)/,
  /^(?:\(See full trace|Tasks: TOP|Total time: |_+ summary _|Execution halted|ERROR: InvocationError|Aborted due to warnings|FAILED \(\w+=|FAILURES!|ERRORS!|Result: FAIL| {2}Use --trace|={3,} .* ={3,}$|⎯)/,
  /^\s*(?:(?:Tests?|Test (?:Suites|Files)|Snapshots):? +\d|\d+ (?:failing|passing|pending)\b|✖ \d+ problem|[×✖] Some errors were emitted|Found \d+ error|[ℹ#] (?:tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) \d)/,
  /^(?:The command ".*" (?:failed|exited)|Done\. Your build|Your build has been stopped|ERROR: Job failed: (?:exit|command terminated)|Cleaning up project|COLDSTART )/,
);

/** An error that only says that something before it failed. */
// biome-ignore format: a table reads best with a row a line
export const echo = anyOf(
  /(?:[Ee]xit(?:ed)?(?: with)?(?: error| exit)? (?:code|status|value)|non-zero (?:exit|code|status)|returned (?:exit|error) code|[Ee]xited with \d|did not complete successfully)/,
  /(?:[Tt]ests?|subtests?|[Bb]uild|[Cc]ompilation|[Cc]ommands?|[Tt]ask "\S{1,60}") (?:has |have )?failed|There (?:were|are) (?:failing tests|test failures)|One or more (?:errors|tests)|See (?:above|the (?:log|report))|Execution failed for task|Tests unsuccessful|errored after/,
);

const noFailures =
  /(?<![\d.])0 (?:errors?|fail\w*|issues)|\b(?:errors?|fail\w*|issues)[:=] ?0\b|\bno (?:errors|issues|failures)|-Werror/gi;
const all = [
  ...meanings.filter(isVerdict),
  ...testClues,
  ...codeClues,
  ...meanings.filter((clue) => !isVerdict(clue)),
  ...generalClues,
];
/** A tool's own form is a failure even where it looks harmless, as Prettier's warnings do. */
const isExact = (clue: Clue) => clue.strength > strength.listed || clue.strength === strength.none;
const [exact, vague] = [all.filter(isExact), all.filter((clue) => !isExact(clue))];

/** The clue that a line is. Without `around`, the lines below it are taken on trust. */
export function clueIn(text: string, around?: { above: string; below: () => string[] }): Clue | undefined {
  if (!text || wrapUp.test(text)) return undefined;
  const fits =
    (line: string) =>
    ({ head, after, next }: Clue) =>
      head.test(line) &&
      (!after || after.test(around?.above ?? '')) &&
      (!next || !around || around.below().some((below) => next.test(below)));
  const found = exact.find(fits(text));
  if (found || harmless.test(text)) return found;
  return vague.find(fits(text.replace(noFailures, '')));
}

function isVerdict(clue: Clue): boolean {
  return clue.strength === strength.verdict;
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}
