import { accountNamed } from '../../shared/config/config.ts';
import { type Runner, unwalked } from '../../shared/runner/runner.ts';
import { redactor } from '../../shared/secret/redact.ts';
import { type Environment, secretValues } from '../../shared/secret/secrets.ts';
import { browsers } from './browser/browsers.ts';
import { outline } from './outline.ts';
import { signIn } from './sign-in.ts';
import { asStop, onStage } from './stage.ts';
import { readCommit } from './version.ts';
import { walk } from './walk.ts';

/** The only part that drives a browser. It holds no GitLab token, no store and no queue. */
export function localRunner(environment: Environment): Runner & { close(): Promise<void> } {
  const theatre = { browsers: browsers(environment), environment };
  const why = (error: unknown) => redactor(secretValues(environment))(asStop(error).message);

  const runner: Runner = {
    walk: ({ site, check, sessions, outline }) =>
      onStage(theatre, { site, sessions, ...check }, (stage) => walk(stage, check, outline)).catch((error) =>
        unwalked('not_checked', why(error)),
      ),

    async signIn({ site, account }) {
      const name = accountNamed(site, account);
      const steps = name && site.accounts[name]?.steps;
      if (!steps) return { failure: `The config has no account "${account}"` };
      return onStage(theatre, { site, signingIn: name }, (stage) => signIn(stage, name, steps)).catch(
        (error) => ({ failure: why(error) }),
      );
    },

    async outline({ site, address, account }) {
      const signedIn = account === undefined ? undefined : await runner.signIn({ site, account });
      if (signedIn && 'failure' in signedIn) return signedIn;
      const sessions = signedIn && { [accountNamed(site, account ?? '') ?? '']: signedIn.session };
      return onStage(theatre, { site, sessions }, (stage) => outline(stage, address, account)).catch(
        (error) => ({ failure: why(error) }),
      );
    },

    readCommit: ({ site }) => readCommit(site, environment),

    // The image library loads only once two frames differ.
    compare: async (frames) => (await import('./frames/compare.ts')).compareFrames(frames),
  };
  return { ...runner, close: theatre.browsers.close };
}
