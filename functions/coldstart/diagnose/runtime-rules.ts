import { releasesIn } from '../plan/runtime.ts';

/** The releases that would not have failed in this way. */
export interface Versions {
  name: 'node' | 'python';
  range: string;
}

const lacks = (globals: string) => new RegExp(`ReferenceError: (${globals}) is not defined`);
const noMethod = (methods: string) => new RegExp(`\\b(${methods})\\)? is not a function`);
const noBuiltIn = (modules: string) =>
  new RegExp(`(Cannot find module '|No such built-in module: )node:(${modules})\\b`);
const noModule = (modules: string) => new RegExp(`No module named '?(${modules})\\b`);

// biome-ignore format: a table reads best with a row a line
const symptoms: [Versions['name'], string, RegExp][] = [
  ['node', '>=12', lacks('globalThis|TextEncoder|TextDecoder|queueMicrotask')],
  ['node', '>=12', noMethod('flat|flatMap|fromEntries|matchAll')],
  ['node', '>=14', /SyntaxError: (Unexpected token '?[.?]'?$|Unexpected token '?[{*]'?$|Cannot use import statement)/],
  ['node', '>=14', noMethod('allSettled|rmSync')],
  ['node', '>=16', /SyntaxError: Unexpected token '(\?\?=|\|\|=|&&=)'/],
  ['node', '>=16', lacks('AbortController|AbortSignal|performance|btoa|atob|EventTarget|AggregateError')],
  ['node', '>=16', noMethod('replaceAll|Promise\\.any|randomUUID|\\.at|hasOwn|cpSync')],
  ['node', '>=16', noBuiltIn('(?!test|sqlite)[a-z_]+')],
  ['node', '>=18', lacks('structuredClone|fetch|Blob|FormData|Headers|Request|Response|ReadableStream|TransformStream|BroadcastChannel')],
  ['node', '>=18', noMethod('findLast|findLastIndex|parseArgs|availableParallelism')],
  ['node', '>=18', noBuiltIn('test')],
  ['node', '>=18', /node: bad option: --test\b/],
  ['node', '>=20', lacks('File|CustomEvent')],
  ['node', '>=20', noMethod('toSorted|toReversed|toSpliced|isWellFormed|styleText|loadEnvFile|tracingChannel')],
  ['node', '>=20', /node: bad option: --env-file|does not provide an export named '(styleText|parseEnv)'/],
  ['node', '>=22', lacks('WebSocket|Iterator')],
  ['node', '>=22', noMethod('(Object|Map)\\.groupBy|withResolvers|fromAsync|globSync')],
  ['node', '>=22', noBuiltIn('sqlite')],
  ['node', '>=22', /ERR_REQUIRE_ESM|node: bad option: --experimental-strip-types/],
  ['node', '>=24', lacks('URLPattern|Float16Array')],
  ['node', '>=26', lacks('Temporal')],
  ['node', '>=26', noMethod('getOrInsert|getOrInsertComputed|fromBase64|toBase64')],
  ['node', '<=10', lacks('primordials')],
  ['node', '<=16', /ERR_OSSL_EVP_UNSUPPORTED|digital envelope routines::unsupported|No such module: http_parser/],
  ['node', '<=20', noMethod('createCipher|createDecipher')],
  ['node', '<=22', noMethod('util\\.is(Date|RegExp|Error|Function|String|Number|Object|Buffer|Boolean|Undefined|NullOrUndefined)')],
  ['python', '<3', /Missing parentheses in call to 'print'/],
  ['python', '<3', noModule('urllib2|ConfigParser|cPickle|StringIO')],
  ['python', '<=3.9', /(import name|'collections' has no attribute) '((Mutable)?(Mapping|Set|Sequence)|Iterable|Callable)'( from 'collections'|$)/],
  ['python', '<=3.10', /has no attribute '(getargspec|coroutine)'/],
  ['python', '<=3.11', noModule('distutils|imp|asyncore|asynchat|smtpd')],
  ['python', '<=3.11', /has no attribute '(ImpImporter|SafeConfigParser|assertEquals)'/],
  ['python', '<=3.12', noModule('aifc|audioop|cgi|cgitb|chunk|crypt|imghdr|lib2to3|mailcap|nntplib|pipes|sndhdr|spwd|sunau|telnetlib|uu|xdrlib')],
  ['python', '>=3.9', noModule('zoneinfo|graphlib')],
  ['python', '>=3.9', /'type' object is not subscriptable|no attribute 'remove(pre|suf)fix'/],
  ['python', '>=3.10', /unsupported operand type\(s\) for \|: '(type|types\.GenericAlias)'/],
  ['python', '>=3.11', noModule('tomllib')],
  ['python', '>=3.11', /cannot import name '(Self|StrEnum|UTC)' from '(typing|enum|datetime)'/],
];

const demands: [Versions['name'], RegExp][] = [
  ['node', /engine "node" is incompatible.{0,100}Expected version "([^"]+)"/],
  ['node', /(?:ERR!|error) notsup Required: \{.{0,200}"node":"([^"]+)"/],
  ['node', /^Expected version: (\S.*)/],
  [
    'node',
    /(?:requires|required?:?|needs) (?:at least )?Node(?:\.?js)?(?: version)? "?((?:>=|\^)? ?v?\d[\d.]*)/i,
  ],
  ['node', /Node\.js version "?(>= ?v?[\d.]+).{0,100} is required/],
  ['python', /require a different python version: \S+ Requires-Python ([^;]+)/],
  ['python', /activated Python version \S+ is not supported by the project \(([^)]+)\)/],
  ['python', /requires a different Python: \S+ not in '([^']+)'/],
];

export function versionsWanted(line: string): Versions | undefined {
  for (const [name, range, symptom] of symptoms) if (symptom.test(line)) return { name, range };
  for (const [name, demand] of demands) {
    const range = demand.exec(line)?.[1]?.replace(/^v?(?=\d[\d.]*$)/, '>=');
    if (range && releasesIn(name, range).length > 0) return { name, range };
  }
  return undefined;
}
