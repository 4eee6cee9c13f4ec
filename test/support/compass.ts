import { expect } from 'vitest';
import { treeBuilder } from '../../functions/compass/code/files.ts';
import { openMergeRequest, push } from '../../infra/demo/gitlab/merging.ts';
import { users } from '../../infra/demo/gitlab/state.ts';
import { startService } from './service.ts';

/** Objects are written as JSON, and null is a file that isn't there. */
export function treeOf(files) {
  const { tree, wants, fill } = treeBuilder();
  for (const [path, content] of Object.entries(files)) {
    const bytes = Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));
    if (content !== null && wants(path, bytes.length)) fill(path, bytes);
  }
  return tree;
}

export const shop = {
  'package.json': '{ "scripts": { "start": "node src/main.js", "test": "node --test" } }',
  'src/main.js': "import { checkout } from './checkout.js';\n\ncheckout([]);\n",
  'src/checkout.js':
    "import { total } from './cart.js';\n\n/** Charges for a cart. */\nexport function checkout(items) {\n  return total(items);\n}\n",
  'src/cart.js':
    "import { roundPrice } from './price.js';\n\n/** Adds it up. */\nexport function total(items) {\n  return roundPrice(items.length);\n}\n",
  'src/price.js': '/** To the cent. */\nexport function roundPrice(amount) {\n  return amount;\n}\n',
  'src/slug.js':
    "export function slugOf(title) {\n  const words = title.split(' ');\n  return words.join('-');\n}\n",
  'src/dates.js':
    '/** The day after. */\nexport function nextDay(day) {\n  // TODO: wrap round at the end of the week\n  return day + 1;\n}\n',
  'test/cart.test.js': "import { total } from '../src/cart.js';\n\ntotal([]);\n",
};

export const mergeRequestPayload = ({ project }, { iid, sha, detailed_merge_status }, attributes) => ({
  object_kind: 'merge_request',
  project,
  object_attributes: { iid, last_commit: { id: sha }, detailed_merge_status, ...attributes },
});

/** A service with Compass on, whose default branch has these files. */
export async function startCompass(files = shop, { on = [], ...settings } = {}) {
  const service = await startService({ compass: { on }, ...settings });
  const { gitlab, drain } = service;
  const { state } = gitlab;
  const { repository } = state;
  const land = (edits, message = 'A change') => {
    repository.head = repository.commit(message, [repository.head], edits);
  };
  land(files);
  const commitTo = (branch, edits, message = 'A change') =>
    push(state, branch, repository.commit(message, [state.branches.get(branch) ?? repository.head], edits));

  async function tell(payload) {
    expect(await gitlab.send(payload)).toEqual([200]);
    await drain();
  }

  /** Every permanent link in a text is to a file and a line that its commit has. */
  function expectTrueLinks(text) {
    const links = [...text.matchAll(/\/-\/blob\/(\w{40})\/([^)#>?]+)(?:#L(\d+))?/g)];
    expect(links).not.toEqual([]);
    for (const [link, commit, path, line = 1] of links)
      expect(repository.filesAt(commit)[decodeURIComponent(path)]?.split('\n')[line - 1], link).toBeTruthy();
  }

  return {
    ...service,
    ...{ state, land, tell, expectTrueLinks },
    notes: (thread) => gitlab.botNotes(thread).map(({ body }) => body),
    ask: (thread, words, user = users.outsider) => service.comment(thread, user, `@proof-bot ${words}`),
    async open(edits, { message, ...fields } = {}) {
      const source_branch = `work-${state.mergeRequests.length + 1}`;
      commitTo(source_branch, edits, message);
      const about = { title: 'Some work', description: '', source_branch, author: users.reporter, ...fields };
      const mergeRequest = openMergeRequest(state, about);
      await tell(mergeRequestPayload(state, mergeRequest, { action: 'open' }));
      return mergeRequest;
    },
    async amend(mergeRequest, edits) {
      const oldrev = mergeRequest.sha;
      commitTo(mergeRequest.source_branch, edits);
      await tell(mergeRequestPayload(state, mergeRequest, { action: 'update', oldrev }));
    },
  };
}
