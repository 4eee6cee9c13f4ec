/** Lets everybody in at once, for the leases whose names start so. */
const withoutLease = (name) => [
  'shared/store/lease.ts',
  'const holder = randomUUID();',
  `if (name.startsWith('${name}')) return work(async () => {}).then(() => true); const holder = randomUUID();`,
];

/** Each safeguard, the edits that take it out (`[file, text, replacement]`), and the theme that tries it most. */
export const safeguards = {
  'the clerk’s lease': { edits: [withoutLease('clerk')] },
  'the roll’s lease': { edits: [withoutLease('roll')] },
  'the traffic lease': { theme: 'traffic', edits: [withoutLease('traffic')] },
  'the fixer’s lease': { theme: 'fixes', edits: [withoutLease('fixer')] },
  'the guard’s lease': { theme: 'fixes', edits: [withoutLease('guard')] },
  'Cold Start’s lease': { theme: 'contributors', edits: [withoutLease('coldstart')] },
  'Compass’s lease': { theme: 'contributors', edits: [withoutLease('compass')] },
  'a lease’s end': { edits: [['shared/store/lease.ts', 'lease.until > Date.now()', 'lease.until > 0']] },
  'create only once': {
    edits: [
      [
        'shared/store/sqlite.ts',
        'ON CONFLICT DO NOTHING',
        'ON CONFLICT DO UPDATE SET body = excluded.body, position = excluded.position, version = version + 1',
      ],
    ],
  },
  'replace only if unchanged': { edits: [['shared/store/sqlite.ts', 'AND version = ?', 'AND ? > 0']] },
  'a roll takes one place in the chain': {
    edits: [['functions/replay/chain.ts', 'begun.sequence === undefined ?', 'true ?']],
  },
  'one rollback a commit': {
    theme: 'traffic',
    edits: [['functions/replay/rollback/policy.ts', 'if (rolledBack) return', 'if (false) return']],
  },
  'the claim before the move': {
    theme: 'traffic',
    edits: [['functions/replay/rollback/move.ts', '?.rollback === id) {', '?.rollback === null) {']],
  },
  'the note’s marker': { edits: [['shared/note/marked.ts', 'author.id === self.id &&', 'false &&']] },
  'the clerk’s intent before a note': {
    edits: [
      [
        'functions/clerk/office.ts',
        'await changeNotice(office, issue, { telling: { ...told, onlyWords } });',
        '',
      ],
    ],
  },
  'the note before the move': {
    theme: 'traffic',
    edits: [['functions/clerk/traffic.ts', 'await postIntent(office, rollback, event)', 'true']],
  },
  'the etag': {
    theme: 'traffic',
    edits: [['shared/traffic/cloud-run.ts', 'name: service, etag,', 'name: service,']],
  },
  'the last look before the move': {
    theme: 'traffic',
    edits: [
      ['functions/replay/rollback/move.ts', 'if (objection.source) return objection;', ''],
      [
        'functions/replay/rollback/move.ts',
        'if (!sameShares(routing.targets, found.shares) || routing.newest !== found.newest)',
        'if (false)',
      ],
    ],
  },
  'leaving a person’s traffic alone': {
    theme: 'traffic',
    edits: [
      [
        'functions/replay/rollback/pin.ts',
        'if (sameShares(routing.targets, pinned)) return',
        'if (!pin.leaving || sameShares(routing.targets, pinned)) return',
      ],
    ],
  },
  'releasing the pin': {
    theme: 'traffic',
    edits: [['functions/replay/rollback/release.ts', 'newest.id <= pin.deploy', 'true']],
  },
  'rollback blockers': {
    theme: 'traffic',
    edits: [['functions/replay/rollback/policy.ts', 'blockers.length === 0', 'true']],
  },
  'a pause': {
    theme: 'traffic',
    edits: [
      ['shared/pause/pause.ts', 'return pause && (', 'return /reply/.test(new Error().stack) && pause && ('],
    ],
  },
  'an older deploy gives way to a newer': {
    theme: 'people',
    edits: [['functions/examiner/deploy.ts', 'return shipped !== undefined &&', 'return false &&']],
  },
  'an older roll gives way to a newer': {
    edits: [['functions/clerk/report.ts', '(standing?.sequence ?? 0) > roll.sequence', 'false']],
  },
  'an older comment gives way to a newer': {
    theme: 'people',
    edits: [['functions/examiner/comment.ts', 'noteId < (saved?.lastComment ?? 0)', 'false']],
  },
  'an older deploy gives way to a comment': {
    theme: 'people',
    edits: [['functions/examiner/deploy.ts', '(saved?.decidedAt ?? 0) > finishedAt', 'false']],
  },
  'the sweep': { edits: [['functions/webhook/sweep.ts', 'finishedAt < since ||', 'true ||']] },
  'time down is not a roll’s time': {
    edits: [['functions/replay/roll.ts', 'satAt = Date.now()', 'satAt = Date.parse(begun.startedAt)']],
  },
  'confirmation runs': {
    edits: [['functions/replay/confirm.ts', "first.verdict === 'held' ||", 'true ||']],
  },
  'not checked changes no issue': {
    edits: [['functions/replay/judge.ts', "doubt ? 'not_checked' :", "doubt ? 'failed' :"]],
  },
  'the commit read before': { edits: [['functions/replay/roll.ts', 'await watch.read();', '']] },
  'the commit read after': {
    edits: [
      ['functions/replay/judge.ts', '(await watch.read()) ?? job.unready', 'watch.doubt() ?? job.unready'],
    ],
  },
  'an edit is looked for before a note': {
    theme: 'people',
    edits: [['functions/clerk/report.ts', 'wordsHash(issue.description) !== saved.words', 'false']],
  },
  'the judged head on merge': {
    theme: 'fixes',
    edits: [['shared/forge/gitlab/merge-requests.ts', '{ sha: head }', '{ sha: (await show(number)).sha }']],
  },
  'nobody else’s commits': {
    theme: 'fixes',
    edits: [['functions/guard/policy.ts', 'commit !== fix?.commit', 'false']],
  },
  'a green pipeline': {
    theme: 'fixes',
    edits: [['functions/guard/policy.ts', "pipeline.status === 'passed'", 'true']],
  },
  'a scan report': { theme: 'fixes', edits: [['functions/guard/policy.ts', 'scans.length === 0', 'false']] },
  'the cap on a fix’s size': {
    theme: 'fixes',
    edits: [['functions/guard/policy.ts', 'lines <= MAX_LINES', 'true']],
  },
  'the cap on fixes': {
    theme: 'fixes',
    edits: [['shared/fix/records.ts', 'MAX_FIXES = 2', 'MAX_FIXES = 99']],
  },
  'the cap on calls to the model': {
    theme: 'fixes',
    edits: [['shared/model/spending.ts', 'calls >= limits.max_calls', 'false']],
  },
  'the cap on Cold Start’s attempts': {
    theme: 'contributors',
    edits: [['functions/coldstart/judge.ts', 'MAX_ATTEMPTS = 5', 'MAX_ATTEMPTS = 99']],
  },
  'no first task while one is open': {
    theme: 'contributors',
    edits: [['functions/compass/service/discovery.ts', 'open.length > 0', 'false']],
  },
  'a first task is looked for before it is filed': {
    theme: 'contributors',
    edits: [['functions/compass/service/discovery.ts', 'filed.find(isFor(draft.id)) ??', '']],
  },
  'the sweep of Cold Start’s pipelines': {
    theme: 'contributors',
    edits: [['functions/webhook/webhook.ts', 'if (project.coldstart) {', 'if (false) {']],
  },
  'the cap on tries': { edits: [['shared/function/task-route.ts', 'MAX_TRIES = 12', 'MAX_TRIES = 99']] },
  'the cap on waiting for a deploy': {
    edits: [
      ['functions/replay/service.ts', 'WAIT_FOR_DEPLOY_MS = 10 * 60_000', 'WAIT_FOR_DEPLOY_MS = Infinity'],
    ],
  },
  'the alert for a dead task': {
    edits: [['shared/function/task-route.ts', "project && task?.about !== 'alert'", 'false']],
  },
  'no note unless something changed': {
    edits: [['functions/clerk/decide.ts', 'asked && !telling && told.verdict === verdict', 'false']],
  },
  'ignoring the bot’s own comments': {
    theme: 'people',
    edits: [['shared/issue/commands.ts', '|| note.author.id === self.id', '']],
  },
  'only a Developer commands': {
    theme: 'people',
    edits: [['shared/issue/commands.ts', "(await forge.roleOf(author)) === 'developer'", 'true']],
  },
  'the unknown routes to nothing': {
    theme: 'people',
    edits: [['functions/webhook/route.ts', 'event.environment === environment', 'true']],
  },
  'an outsider’s steps wait': {
    edits: [['functions/examiner/examine.ts', 'trusted = byMember ||', 'trusted = true ||']],
  },
  'redaction of prompts': {
    theme: 'fixes',
    edits: [['shared/model/openai.ts', 'content: redact(content)', 'content']],
  },
  'hiding the pager’s address': {
    edits: [['functions/clerk/alerts.ts', '} catch (error) {', '} catch (error) { if (error) throw error;']],
  },
  'redaction of logs': { edits: [['shared/function/log.ts', 'redact(value)', 'value']] },
  'no private frame is uploaded': {
    edits: [['functions/clerk/privacy.ts', 'return uploadsNeedLogin ||', 'return true ||']],
  },
  'internal notes': {
    edits: [['shared/forge/gitlab/notes.ts', 'membersOnly ? { internal: true }', 'false ? {}']],
  },
  'a confidential issue stays out of alerts': {
    theme: 'traffic',
    edits: [['functions/clerk/traffic.ts', 'issue && !issue.confidential &&', 'issue &&']],
  },
  'code spans around outside text': {
    edits: [['shared/note/markdown.ts', "'`'.repeat(longestRun + 1)", "'`'"]],
  },
  'outside text on one line': {
    edits: [
      [
        'shared/note/markdown.ts',
        "text.replace(/[\\s\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]+/gu, ' ')",
        'text',
      ],
    ],
  },
  'no forged marker': {
    edits: [['shared/note/markdown.ts', "text.replaceAll('<!--', '<!\\u2060--')", 'text']],
  },
  'escaping for Slack': {
    theme: 'traffic',
    edits: [['shared/note/render.ts', ".replaceAll('<', '&lt;')", '']],
  },
  'a fix closes no issue': {
    theme: 'fixes',
    edits: [['functions/fixer/description.ts', "'$1\\u2060'", "'$1'"]],
  },
  'blobs are checked against their names': {
    edits: [['shared/blobs/blobs.ts', '!name.startsWith(sha256(bytes))', 'false']],
  },
  'each roll names the one before': {
    edits: [['functions/replay/chain.ts', 'previous: head?.hash ?? null', 'previous: null']],
  },
};
