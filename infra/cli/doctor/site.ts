import { type Project, siteSchema } from '../../../shared/config/config.ts';
import { short } from '../../../shared/roll/verdict.ts';
import type { Runner } from '../../../shared/runner/runner.ts';
import { listen } from '../../local/listen.ts';
import { type Finding, failed, ok } from './finding.ts';

/** On a page of our own, so that a site that is down can't be taken for a browser that is. */
export async function browserFinding(runner: Runner): Promise<Finding> {
  const page = await listen((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Ready</h1>'),
  );
  const check = { criterion: 'The browser works', steps: [{ do: 'expect_text' as const, text: 'Ready' }] };
  const { verdict, reason = '' } = await runner.walk({
    site: siteSchema.parse({ url: page.url }),
    check,
    sessions: {},
  });
  await page.close();
  return verdict === 'held'
    ? ok('It starts, and draws a page')
    : failed(
        reason,
        'On Linux, install libnss3, libnspr4 and libexpat1. Elsewhere, install Chrome or Edge. PROOF_BROWSER names another',
      );
}

export async function siteFindings(runner: Runner, site: Project): Promise<Record<string, Finding>> {
  const { commit, said, caching } = await runner.readCommit({ site });
  const findings: Record<string, Finding> = {
    version: !commit
      ? failed(
          said,
          `See that ${site.url} is right, and answers /version with its commit, or set version in the config`,
        )
      : /\b(max-age=[1-9]|hit\b|age: [1-9])/i.test(caching ?? '') && !/no-store/.test(caching ?? '')
        ? failed(`It may come from a cache (${caching})`, 'Serve it with Cache-Control: no-store')
        : ok(`The site runs ${short(commit)}`),
  };
  for (const account of Object.keys(site.accounts)) {
    const answer = await runner.signIn({ site, account });
    findings[`account ${account}`] =
      'failure' in answer
        ? failed(
            answer.failure,
            'Check its secrets, and its steps against what proof outline shows of the sign-in page',
          )
        : ok('It signs in');
  }
  return findings;
}
