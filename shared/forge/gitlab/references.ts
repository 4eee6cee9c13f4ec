const reference =
  /(?<![\w/.-])(?:([\w./-]+)?#|https?:\/\/[^\s/]+\/([\w./-]+?)(?:\/-)?\/(?:issues|work_items)\/)(\d+)\b/g;
const list = `((?: ?(?:issues? )?${reference.source}(?: ?,? and | ?,? ?)){1,100})`;

const closing =
  '[Cc]los(?:e[sd]?|ing)|[Ff]ix(?:e[sd]|ing)?|[Rr]esolv(?:e[sd]?|ing)|[Ii]mplement(?:s|ed|ing)?';
const superseding = '[Ss]uper[sc]ed(?:e[sd]?|ing)';

/** The project's issues that a text closes, by GitLab's default closing pattern. */
export function closedBy(text: string, projectPath: string): number[] {
  return issuesAfter(closing, text, projectPath);
}

export function supersededBy(text: string, projectPath: string): number[] {
  return issuesAfter(superseding, text, projectPath);
}

function issuesAfter(words: string, text: string, projectPath: string): number[] {
  const prose = text
    .replace(/```[\s\S]*?(?:```|$)|`[^`\n]*`|<!--[\s\S]*?(?:-->|$)/g, '\n')
    .replace(/[ \t]+/g, ' ');
  const path = projectPath.toLowerCase();
  return [...prose.matchAll(new RegExp(`\\b(?:${words}):? ${list}`, 'g'))]
    .flatMap(([, references = '']) => [...references.matchAll(reference)])
    .filter(([, short, inUrl]) => {
      // An instance may live under a sub-path, and a project in the same group goes by its name alone.
      if (inUrl) return `/${inUrl.toLowerCase()}`.endsWith(`/${path}`);
      return !short || [path, path.split('/').pop()].includes(short.toLowerCase());
    })
    .map(([, , , number]) => Number(number));
}
