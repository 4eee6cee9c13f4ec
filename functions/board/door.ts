import type { Config } from '../../shared/config/config.ts';
import { gitlabViewers } from '../../shared/forge/gitlab/viewers.ts';
import { required } from '../../shared/function/settings.ts';
import type { Call } from '../../shared/function/wrapper.ts';
import type { Environment } from '../../shared/secret/secrets.ts';
import { gitlabViewer, insider, type Viewer } from './access.ts';
import { gitlabSignIn } from './sign-in.ts';

export interface Caller {
  /** Undefined for somebody who may see nothing. */
  viewer: Viewer | undefined;
  isKnown: boolean;
  username?: string;
}

export type Door = ReturnType<typeof door>;

/** Who is asking. Without a sign-in or a token that is nobody, unless `board.public` lets GitLab's public see what it would. */
export function door({ gitlab, board }: Pick<Config, 'gitlab' | 'board'>, environment: Environment) {
  const viewers = gitlab && gitlabViewers(gitlab.url);
  const viewerWith = viewers && gitlabViewer(viewers);
  const signIn =
    gitlab && viewers && board?.url && board.oauth
      ? gitlabSignIn(
          {
            gitlabUrl: gitlab.url,
            boardUrl: board.url,
            clientId: board.oauth.client_id,
            secret: required(environment, 'PROOF_OAUTH_SECRET'),
          },
          viewers,
        )
      : undefined;

  async function callerOf(call: Call): Promise<Caller> {
    if (await call.isOneOfOurs()) return { viewer: insider, isKnown: true };
    const session = await signIn?.sessionOf(call);
    const token = session?.token ?? /^[!-~]+$/.exec(String(call.headers['private-token'] ?? ''))?.[0];
    const viewer = token || board?.public ? viewerWith?.(token) : undefined;
    return { viewer, isKnown: token !== undefined, username: session?.username };
  }
  return { signIn, callerOf };
}
