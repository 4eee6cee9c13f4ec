export interface Starter {
  gitlab: string;
  id: string;
  url: string;
  environment: string;
  timeZone: string;
}

/** The project that a git remote names, in any of the three ways that one is written. */
export function projectOfRemote(remote: string): Pick<Starter, 'gitlab' | 'id'> | undefined {
  const url = URL.parse(remote.trim().replace(/^([^/@]+@[^/:]+):/, 'ssh://$1/'));
  const id = url?.pathname.replace(/^\/+|(\.git)?\/*$/g, '');
  if (!url?.hostname || !id?.includes('/')) return undefined;
  // The origin leaves out any token that the remote holds.
  return { gitlab: url.protocol.startsWith('http') ? url.origin : `https://${url.hostname}`, id };
}

/** All that is commented out is off, and is valid with its `# ` taken away. */
export function starterConfig({ gitlab, id, url, environment, timeZone }: Starter): string {
  const quoted = JSON.stringify;
  return `## Proof of Done. Check it with \`proof doctor\`.
## Secrets are named here, never written: [[secret.PAGER]] is the variable PROOF_SECRET_PAGER.

## Serving needs PROOF_GITLAB_TOKEN and PROOF_WEBHOOK_SECRET.
gitlab: { url: ${quoted(gitlab)} }

## Told of rollbacks, incidents and missed nights, even when GitLab is down. Slack's format.
# alerts: { webhook: "[[secret.PAGER]]" }

## Writes steps for criteria in prose, and proposes fixes. Or: { url: http://localhost:11434/v1, name: … }
# model: { provider: vertex, name: gemini-2.5-pro }

## Lets people sign in to the board with GitLab. The application's secret is PROOF_OAUTH_SECRET.
# board: { url: https://proof.example/board, oauth: { client_id: APPLICATION_ID } }

projects:
  - id: ${quoted(id)}
    url: ${quoted(url)}
    ## A deploy is a successful deployment to this environment. With none, it is a green default branch.
    environment: ${quoted(environment)}
    ## Of checks, and of the nightly roll at 01:30.
    time_zone: ${quoted(timeZone)}
    ## Where the site names its commit. Or: field, header, meta.
    version: { path: /version }

    ## Rolls and shows them on the board, and touches no issue and no traffic.
    # dry_run: true

    ## Clicked when a step is stuck, and painted over in frames.
    # dismiss: [{ role: button, name: Accept cookies }]
    # mask: [{ css: .customer-name }]

    ## For "Sign in as member".
    # accounts:
    #   member:
    #     steps:
    #       - Open /login
    #       - Fill "Email" with "proof@example.com"
    #       - Fill "Password" with "[[secret.MEMBER]]"
    #       - Click button "Sign in"
    #       - See link "Sign out"

    ## Moves this Cloud Run service's traffic back when the last deploy broke a proven feature.
    # rollback: { service: projects/PROJECT/locations/us-central1/services/app }

    ## Merges the fixer's small fixes, inside the policy.
    # guard: { merge: true }

    ## Proves that the README's setup works, when a Developer comments "@cold-start verify".
    # coldstart: { auto_retry: true, drift: false }

    ## Helps contributors. Anyone may ask in a comment, and these events ask by themselves.
    # compass: { on: [merge_request, conflict, failed_pipeline] }
`;
}
