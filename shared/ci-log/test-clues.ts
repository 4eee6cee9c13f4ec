import { type Clue, clues, paragraph, strength } from './clue.ts';

const complaint =
  /Error|Exception|Fail(?:ure|ed)|[Ee]xpect|[Aa]ssert|[Tt]ime(?:d )?out|\*\* \(|\.exs:\d|uncaught|Falsifi/;
const comments = { more: /^\s*#(?! (?:Subtest|tests|pass|fail|Looks like))/ };

// biome-ignore format: a table reads best with a row a line
export const testClues: Clue[] = [
  // What passing, skipped and pending tests print
  ...clues('test', strength.none, [
    [/^\s*(?:console\.(?:log|info|warn|error|debug)\b(?!\()|● Console$)/],
    [/^std(?:out|err) \| /, paragraph],
    [/^Pending:/],
    [/^There (?:was|were) \d+ (?:skipped|incomplete|risky)/, { until: /^(?:--$|OK|FAILURES|ERRORS)/ }],
    [/^\s*(?:\d+\) )?Skipped:$/, paragraph],
    [/^=+ warnings summary/, { until: /^(?:=+ |-- Docs)/ }],
    [/^-+ Captured \w+/, { until: /^(?:=+|_+) \S/ }],
  ]),
  ...clues('test', strength.report, [
    // pytest, unittest
    [/^_+ (?!summary |coverage)[^\s_].* _+$/, { until: /^(?:_+ [^\s_].* _+$|={3,} |-{3,} \w.* -{3,}$|!{3})/ }],
    [/^\w+: /, { after: /^={60,}$/, next: /^-{60,}$/, until: /^(?:={60,}$|Ran \d+ test|-+ >> begin captured)/ }],
    // Jest, Vitest
    [/^\s*● \S/, { lead: /^\s*FAIL / }],
    [/^ FAIL {2}.*(?: > | \]$)/, { until: /^⎯/ }],
    // Minitest, PHPUnit
    [/^\s*(?:\d+\) )?(?:Failure|Error):$/, { ...paragraph, next: /#test|#\w+:$|\.rb:\d/ }],
    [/^\d+\) [\w\\]+::\w/, { until: /^(?:\d+\) |--$|FAILURES!|ERRORS!)/ }],
    // Mocha, RSpec, ExUnit, Jasmine, Playwright, Hspec, JUnit, NUnit
    [/^\s*\d+\) \S/, { next: complaint, more: /^(?:[\w.]+(?:Error|Exception)|Message:|Stack:| +['"])/, lead: /^\s*\S+\.hs:\d/ }],
    // Go, Rust, sanitizers
    [/^\s*--- FAIL: /, { lead: /^\s+(?:\w+\.go:\d+:|\s{4}\S)/ }],
    [/^---- .+ stdout ----$/, { until: /^(?:---- |failures:)/ }],
    [/^WARNING: DATA RACE/, { until: /^={18}$/ }],
    [/==\d+== ?ERROR: \w+Sanitizer/, { until: /==ABORTING|^\W{0,2}SUMMARY: / }],
    // TAP, Perl
    [/^\s*not ok\b(?!.*# (?:TODO|SKIP))/, comments],
    [/^\s*#\s+Failed test\b(?! \(TODO)/, comments],
    [/Dubious, test returned/, { more: /^(?:Failed \d+\/|No subtests|All \d+ subtests)/, lead: /^#|^\S+\.t \.+ (?!ok|skip|Dubious)/ }],
    // Surefire, Gradle, ScalaTest, clojure.test
    [/<<< (?:FAILURE|ERROR)!(?<!Tests run: .{0,200})/, { until: /^(?:$|\[INFO\]|Running |Results)/ }],
    [/^[^\s>].* > .* FAILED$/],
    [/^\s*- .*\*\*\* FAILED \*\*\*/],
    [/^(?:FAIL|ERROR) in \(/, paragraph],
    // xUnit, dotnet test, Pester
    [/ \[FAIL\]$/],
    [/^\s*(?:Failed|X) +\w.* \[[<\d][^\]]{0,12}\]$|^Failed {3}\w/, { until: /^\s*(?:$|Failed|Passed|Skipped)/ }],
    [/^\s*\[-\] .*\dm?s\b/],
    // GoogleTest, Catch, Busted, XCTest
    [/^\S+:\d+: (?:Failure|FAILED:)$/, { until: /^(?:\[ +\w+ +\]|={20}|-{20})/ }],
    [/^(?:\[ {2}(?:ERROR|FAILED) +\] \S+(?: @ |:)\d+|(?:Failure|Error) (?:→|->) )/, paragraph],
    [/^\S+:\d+: error: (?:-\[|\w+\.test)|^\S+\(\d+\): (?:fatal )?error:? in "/],
    // testthat, Common Test, EUnit, PHP's run-tests
    [/^\s*(?:──|--) (?:\d+\. )?(?:Failure|Error)\b/, paragraph],
    [/^Running the tests in .* failed\.$/, { until: /^\* /, lead: /^ +(?:ERROR$|Running )/ }],
    [/^\S+ failed on line \d+|\.\.\.\*failed\*$/, { until: /^(?:$|- - -)/ }],
    [/^FAIL .*\.phpt\]$/, { lead: /^(?:=+(?:DIFF|DONE)=|\d+[+-])/ }],
    // node:test, Julia, Tcl
    [/^\s*✖ .* \([\d.]+ms\)$/, { lead: /^test at / }],
    [/(?:Test Failed|Error During Test) at \S+:\d/, { more: /^Stacktrace/ }],
    [/^(?:\*\*\* )?\[(?:err|exception)\]: /],
  ]),
  // Lists of results, where a failure may be explained elsewhere
  ...clues('test', strength.listed, [
    [/^\s*[✗✕✖×✘] (?!\d+ (?:problem|test|error)|failing tests|No solution|Failed to )/],
    [/^E {3}/, { more: /^E |^\S+\.py:\d+: / }],
    [/^\s*(?:Failed tests|Tests in error|Failing (?:tests|Scenarios)|The following tests FAILED|Test Summary Report)\b/, paragraph],
    [/^\s*(?:FAIL(?:ED)?\b:?\s+\S|\[ *FAIL(?:ED)? *\]|\(\s*\d+\/\s*\d+\) \[ *\w+\] \(X\))/],
    [/(?:[.:)\]] +|\.{3}|\*{3} ?)(?:FAIL(?:ED)?|(?<=\*)Failed)\b(?: *\*{3}| *\[| +\d+\.\d+ sec| \(|$)/],
    // Ant, Cucumber
    [/^\s+(?:FAILED|Caused an ERROR)$/, { ...paragraph, lead: /^Testcase: /, after: /^Testcase: / }],
    [/^\(::\) failed steps/, { until: /^(?:Failing Scenarios|\d+ scenarios? )/ }],
    // Karma
    [/^\w[\w .]{0,40} \([^)]{1,40}\)(?: .* FAILED| ERROR)$/, { more: / DISCONNECTED \(|:ERROR \[/ }],
    [/^\* checking .*\.\.\. ?(?:ERROR|WARNING)$/, { until: /^\* / }],
  ]),
];
