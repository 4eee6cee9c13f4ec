import { criteria, startService } from './service.ts';

export const edit = (replace, find = 'wrong', path = 'src/a.js') => ({
  edits: [{ path, find, replace }],
  why: 'It was wrong',
});

/** A project whose new feature A fails, with a model that gives these replies in turn. */
export async function failingFeature({
  replies = [edit('right')],
  files = {},
  issue: fields,
  beforehand,
  ...settings
} = {}) {
  const model = replies ? () => (replies.length > 1 ? replies.shift() : replies[0]) : undefined;
  const service = await startService({ model, guard: { merge: true }, ...settings });
  const { gitlab, merge, deploy, drain, production } = service;
  production.faults.A = 'failed';
  const issue = gitlab.openIssue('Feature A', criteria('A'), fields);
  merge(issue, { edits: { 'src/a.js': 'const a = wrong;\n', ...files } });
  beforehand?.(service);
  await deploy();
  const fixes = () => gitlab.state.mergeRequests.filter(({ labels }) => labels.includes('proof::fix'));
  return {
    ...service,
    issue,
    fixes,
    /** Ends a pipeline of the newest fix. */
    async pipeline(options) {
      await gitlab.send(gitlab.test(fixes().at(-1), options));
      await drain();
    },
  };
}
