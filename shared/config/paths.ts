import picomatch from 'picomatch';

/**
 * Tests repository paths against globs from the config. These lists forbid things, so they are read
 * widely: in any letter case, a folder covers what is in it, and a bare name counts at any depth.
 */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const widened = globs.flatMap((written) => {
    const glob = written.trim().replaceAll('\\', '/').replace(/\/+$/, '');
    const rooted = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    return rooted ? [rooted, `${rooted}/**`] : [];
  });
  const matches = picomatch(widened, { dot: true, nocase: true, nonegate: true });
  return (path) => matches(path.replace(/\p{Cc}/gu, ' '));
}
