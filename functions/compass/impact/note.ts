import {
  code,
  folded,
  joined,
  listed,
  type Markdown,
  md,
  paragraphs,
} from '../../../shared/note/markdown.ts';
import { fileNameOf } from '../code/files.ts';
import { otherLanguages } from '../notes/blind-spots.ts';
import { flowchart } from '../notes/diagram.ts';
import { type Cite, count, firstFew, nameOf, ours, placed, testsToRun } from '../notes/words.ts';
import type { Affected, Impact } from './impact.ts';

const OPEN_LEVELS = 3;
const MAX_OPEN = 30;
const MAX_FOLDED = 150;
const MAX_ARROWS = 12;

function headline({ risk, affected, entryPoints: [entry], changed, tree }: Impact, cite: Cite): Markdown {
  const untested = affected.filter(({ tested }) => !tested).length;
  const reach =
    affected.length === 0
      ? md`I found no other source file that depends on what changed`
      : md`It reaches ${count(affected.length, 'other source file')}, ${untested === 0 ? md`and tests reach the changed code through each` : md`${untested} of them untested`}`;
  const start =
    entry &&
    md` ${tree.has(entry.path) ? cite(entry.path) : code(entry.path)} is an entry point (${ours(entry.why)}).`;
  return md`**Impact: ${ours(risk)} risk.** This changes ${count(changed.length, 'file')}.${start} ${reach}.`;
}

function chainTo({ via }: Impact, { path, piece, tested }: Affected, cite: Cite): Markdown {
  const way = via(path).map((one) => code(shortName(one)));
  const shown = way.length > 6 ? [...way.slice(0, 3), md`(${way.length - 5} more)`, ...way.slice(-2)] : way;
  return md`${joined(shown, ' → ')} → ${placed(cite, piece)}${!tested && md`, **untested**`}`;
}

/** `index.ts` alone says little. */
const shortName = (path: string) =>
  /^(index|__init__)\./.test(fileNameOf(path)) ? path.split('/').slice(-2).join('/') : fileNameOf(path);

function reachOf(impact: Impact, cite: Cite): Markdown | false {
  const { affected, changed } = impact;
  const open = affected.filter(({ depth }) => depth <= OPEN_LEVELS).slice(0, MAX_OPEN);
  const [rest, chain] = [affected.slice(open.length), (one: Affected) => chainTo(impact, one, cite)];
  const box = (path: string) => ({ id: path, label: shortName(path), isSubject: changed.includes(path) });
  return (
    affected.length > 0 &&
    paragraphs(
      md`#### What it reaches`,
      flowchart(affected.slice(0, MAX_ARROWS).map(({ from, path }) => ({ from: box(from), to: box(path) }))),
      firstFew(open, MAX_OPEN, chain),
      rest.length > 0 && folded(md`${count(rest.length, 'more file')}`, firstFew(rest, MAX_FOLDED, chain)),
    )
  );
}

function unseenIn(
  { unseen, unread, looseEnds }: Impact,
  cite: Cite,
  others: Markdown | false,
): Markdown | false {
  const parts = [
    unseen.length > 0 &&
      md`No import leads to ${listed(unseen.map((path) => cite(path)))}, so the risk leaves ${unseen.length > 1 ? md`them` : md`it`} out.`,
    others,
    unread.length > 0 &&
      md`I couldn't parse ${listed(unread.slice(0, 5).map((path) => cite(path)))}${unread.length > 5 && md`, among others`}.`,
    looseEnds.length > 0 &&
      folded(
        md`${count(looseEnds.length, 'import')} that I couldn't follow`,
        firstFew(
          looseEnds,
          30,
          ({ path, line, specifier }) =>
            md`${specifier ? code(specifier) : md`a computed name`} at ${cite(path, line)}`,
        ),
      ),
  ];
  return parts.some(Boolean) && paragraphs(md`#### What I can't see`, ...parts);
}

export function impactNote(impact: Impact, cite: Cite): Markdown {
  const { symbols, tests, commands, changed } = impact;
  const symbol = ({ piece, tested, isGone }: Impact['symbols'][number]) =>
    isGone
      ? md`${code(nameOf(piece))} is gone from ${code(piece.path)}`
      : md`${placed(cite, piece)}${!tested && piece.kind !== 'type' && md`: **no test reaches it**`}`;
  const untestedFirst = symbols.toSorted(
    (a, b) => Number(a.tested || a.isGone) - Number(b.tested || b.isGone),
  );
  return paragraphs(
    headline(impact, cite),
    symbols.length > 0 && paragraphs(md`#### What changed`, firstFew(untestedFirst, 20, symbol)),
    reachOf(impact, cite),
    tests.length > 0
      ? paragraphs(md`#### Tests to run`, testsToRun(cite, tests, commands))
      : symbols.length > 0 && md`No test reaches this change, so one that does would be welcome.`,
    unseenIn(impact, cite, otherLanguages(changed)),
  );
}
