import type { Line } from './lines.ts';

const acceptance = new RegExp(
  [
    'acceptance[ _-](?:criteri(?:a|on|as)|scenarios?|tests?|conditions?)',
    'conditions of (?:acceptance|satisfaction)',
    'done when',
    '(?:criterios?|escenarios?) de aceptaci[oó]n',
    '(?:hecho|terminado|listo) cuando',
    '(?:crit[eé]rios?|cen[aá]rios?) de aceit(?:a[cç][aã]o|e)',
    '(?:pronto|conclu[ií]do|feito) quando',
    "(?:crit[eè]res?|sc[eé]narios?) d['’ ]accepta(?:tion|nce)",
    '(?:termin[eé]|fini|fait) (?:quand|lorsque)',
    '(?:akzeptanz|abnahme)-?(?:kriteri(?:en|um)|szenarien)',
    '(?:fertig|erledigt),? wenn',
    '[验驗]收(?:[标標][准準]|[条條]件|[准準][则則]|[场場]景)',
    '受け?入れ?(?:基準|条件|シナリオ)',
    '完了条件',
    // Two letters mean too much else to count among other words.
    '^(?:ACs?|A/C|A\\.C\\.?)(?=$| ?\\(| (?:list|checklist)$)',
    '^acceptance$',
  ].join('|'),
  'i',
);

const definitionOfDone =
  /definition of done|^DoD$|definici[oó]n de (?:hecho|terminado|listo)|defini[cç][aã]o de (?:pronto|feito|conclu[ií]do)|d[eé]finition (?:de|du) (?:fini|termin[eé]|fait)|definition (?:von|of) (?:fertig|erledigt)|完成的?(?:定[义義]|[标標][准準])|完了の定義/i;

const MAX_EXTRA_WORDS = 5;

/** A line that announces criteria. */
export interface Label {
  /** A definition of done counts only where there is nothing else. */
  fallback: boolean;
  /** What follows the label on its own line. */
  rest: string;
}

export function readLabel(line: Line): Label | undefined {
  if (line.kind === 'proof' || line.kind === 'code' || line.checkbox) return undefined;
  const text = withoutEmoji(line.text);
  const stressed = withoutEmoji(line.stressed ?? '');
  const colon = text.search(/[:：]/);
  const isTitle = line.kind === 'heading' || line.kind === 'summary';
  const end =
    colon >= 0
      ? colon
      : !isTitle && stressed && /^\s*($|[–—-])/.test(text.slice(stressed.length))
        ? stressed.length
        : text.length;

  // A title may name its subject first, as in "Booking: acceptance criteria".
  for (const [head, rest] of [[text.slice(0, end), text.slice(end + 1)], ...(isTitle ? [[text, '']] : [])]) {
    const words = (head ?? '')
      .normalize('NFKC')
      .replace(/^[^\p{L}]+/u, '')
      .trim();
    const match = acceptance.exec(words) ?? definitionOfDone.exec(words);
    if (!match || words.length > 120) continue;
    const extra =
      words
        .replace(match[0], '')
        .replace(/\(.*\)/, '')
        .match(/\p{L}+/gu)?.length ?? 0;
    const marked = isTitle || colon >= 0 || stressed.length >= end;
    if (extra > (marked ? MAX_EXTRA_WORDS : 0)) continue;
    return { fallback: !acceptance.test(words), rest: isTitle ? '' : (rest ?? '').replace(/^[\s–—-]+/, '') };
  }
  return undefined;
}

function withoutEmoji(text: string): string {
  return text.replace(/(?<!\w):[a-z_][a-z0-9_+-]*:/g, '').trim();
}

/** A line that reads as a title without being a heading: all bold, or short and ending in a colon. */
export function actsAsTitle({ kind, text, stressed = '' }: Line): boolean {
  if (kind !== 'text' || text.split(' ').length > 6) return false;
  return (
    /[:：]$/.test(text) || (stressed !== '' && stressed.length >= text.length - 1 && !/[.。]$/.test(text))
  );
}

/** A title under which a team lists something other than criteria. */
export const otherSubject =
  /^\P{L}*(?:(?:sub-?|dev(?:elopment)? |technical |implementation )?(?:tasks?|notes?|details?|plan|steps)|to[ -]?dos?|checklist|implementation|out of scope|non-?goals?|dependencies|references?|links?|resources|related|additional|context|background|metadata|estimate|priority|screenshots?|open questions|definition of|tareas|tarefas|t[aâ]ches|aufgaben|任[务務]|タスク)(?![a-z])/iu;

/** A title that goes on with more criteria. */
export const moreCriteria =
  /criteri|edge case|error|functional|accessib|performance|security|must|should|happy|negative|validation/i;
