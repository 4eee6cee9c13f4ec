import type { Target } from '../../../shared/plan/target.ts';
import type { TextRules } from '../../../shared/plan/text-rules.ts';
import type { Naming } from './naming.ts';
import type { Reading } from './reading.ts';
import type { Sight } from './sight.ts';

export interface Leeway {
  /** A `text` target may be part of an element's text, if it is the whole of none. */
  partial?: boolean;
  /** An element that is there but takes no room counts, if no other does. */
  empty?: boolean;
}

/** Finds a target within one document. Of all the matches, only those of the lowest rank count. */
export function finding(
  { equals, contains, tidy }: TextRules,
  sight: Sight,
  reading: Reading,
  naming: Naming,
) {
  const EMPTY = 10;
  const isFrame = (element: Element) => element.localName === 'iframe' || element.localName === 'frame';

  /** Forms mark their labels: "Name *", "Name:". */
  function rankAmong(names: string[], wanted: string): number | undefined {
    if (names.some((name) => equals(name, wanted))) return 0;
    return names.some((name) => equals(tidy(name).replace(/[ *:：]{1,6}$/, ''), wanted)) ? 1 : undefined;
  }

  function rankByName(element: Element, wanted: string): number | undefined {
    const byName = rankAmong([naming.nameOf(element)], wanted);
    // What was typed into a field is not the name of the cell around it.
    if (byName !== undefined && rankAmong([naming.nameWithoutValues(element)], wanted) !== undefined)
      return byName;
    // What is printed on it, where that is not what a screen reader says.
    const printed = [
      ...naming.labelsOf(element),
      element.getAttribute('placeholder') ?? '',
      element.textContent.length < wanted.length + 500 ? reading.textOf(element) : '',
    ];
    return rankAmong(element instanceof HTMLSelectElement ? printed.slice(0, -1) : printed, wanted) ===
      undefined
      ? undefined
      : 2;
  }

  function rankOf(
    element: Element,
    { role, name, label, placeholder, test_id, css }: Target,
  ): number | undefined {
    const given = (met: boolean) => (met ? 0 : undefined);
    if (css !== undefined) return given(element.matches(css));
    if (test_id !== undefined)
      return given(
        ['data-testid', 'data-test-id', 'data-test'].some((key) => element.getAttribute(key) === test_id),
      );
    if (placeholder !== undefined)
      return given(equals(element.getAttribute('placeholder') ?? '', placeholder));
    if (label !== undefined) return rankAmong(naming.labelsOf(element), label);
    if (role !== undefined) {
      if (naming.roleOf(element) !== (role === 'img' ? 'image' : role)) return undefined;
      return name === undefined ? 0 : rankByName(element, name);
    }
    if (name === undefined) return undefined;
    if (naming.isControl(element)) return rankByName(element, name);
    return rankAmong(naming.labelsOf(element), name) === undefined ? undefined : 3;
  }

  function withText(roots: Element[], wanted: string, partial = false): [Element, number][] {
    const passages = roots.map((root) => reading.read(root));
    const passing = (test: typeof equals, rank: number) =>
      passages
        .flatMap((passage) => reading.innermost(passage, (text) => test(text, wanted)))
        .map((element): [Element, number] => [element, rank]);
    const whole = passing(equals, 0);
    return whole.length === 0 && partial ? passing(contains, 1) : whole;
  }

  /** Matches and visible frames, in the order of the page. A frame has no rank: look inside it. */
  function find(target: Target, roots: Element[], leeway: Leeway): { element: Element; rank?: number }[] {
    const inside = (root: Element) => (isFrame(root) ? [root] : sight.descendantsOf(root));
    const elements = [...new Set(roots.flatMap(inside))];
    const ranks = new Map<Element, number>();
    const consider = (element: Element, rank: number | undefined) => {
      if (rank === undefined) return;
      if (target.has_text !== undefined && !contains(reading.textOf(element), target.has_text)) return;
      if (sight.faceOf(element)) ranks.set(element, rank);
      else if (leeway.empty && sight.isRendered(element)) ranks.set(element, EMPTY + rank);
    };

    if (target.text === undefined) for (const element of elements) consider(element, rankOf(element, target));
    else for (const [element, rank] of withText(roots, target.text, leeway.partial)) consider(element, rank);
    if (ranks.size === 0 && target.name !== undefined && !target.role) {
      for (const [element] of withText(roots, target.name))
        if (naming.looksClickable(element)) consider(element, 4);
    }

    // A scope's own text counts as inside it.
    return [...(target.text === undefined ? [] : roots), ...elements].flatMap((element) => {
      const rank = ranks.get(element);
      ranks.delete(element);
      if (rank !== undefined) return [{ element, rank }];
      return isFrame(element) && sight.isVisible(element) ? [{ element }] : [];
    });
  }

  /** What the document has of the target's kind, as targets. */
  function alternatives({ role, label, placeholder, test_id, text, css }: Target): Target[] {
    if (css !== undefined) return [];
    const root = document.documentElement;
    const sought = (element: Element): Target[] => {
      const attribute = (key: string) => element.getAttribute(key) ?? '';
      if (test_id !== undefined) return [{ test_id: attribute('data-testid') }];
      if (placeholder !== undefined) return [{ placeholder: attribute('placeholder') }];
      if (label !== undefined) return naming.labelsOf(element).map((one) => ({ label: tidy(one) }));
      if (text !== undefined) return [{ text: tidy(reading.textOf(element)) }];
      const own = naming.roleOf(element) as Target['role'];
      const name = (own === role || naming.isControl(element)) && tidy(naming.nameOf(element));
      return name ? [{ role: own, name }] : [];
    };
    const pool =
      text === undefined
        ? sight.descendantsOf(root)
        : reading.innermost(reading.read(root), (one) => tidy(one) !== '');
    return pool.flatMap((element) =>
      sought(element).filter(
        (one) => Object.values(one).every((value) => value && value.length < 200) && sight.faceOf(element),
      ),
    );
  }

  return { isFrame, find, alternatives };
}
