import type { TextRules } from '../../../shared/plan/text-rules.ts';
import type { Camouflage } from './camouflage.ts';
import type { Sight } from './sight.ts';

export type Reading = ReturnType<typeof reading>;

export interface Passage {
  text: string;
  /** Each element with the part of the text that is its own, innermost first. */
  spans: { element: Element; start: number; end: number }[];
  /** Text that a box cuts through, and where it starts. */
  cropped: { node: Text; start: number }[];
}

/** The text that a visitor sees: nothing hidden, transparent or cut off, and nothing typed. */
export function reading({ GAP }: TextRules, sight: Sight, { blendsIn }: Camouflage) {
  /** Drop-downs that we have set. What they show is our own input. */
  const chosen = new WeakSet<Element>();
  const transparent = /^rgba\(.*, 0\)$|\/ 0\)$/;

  function showsText(element: Element, style: CSSStyleDeclaration): boolean {
    if (style.visibility !== 'visible' || Number.parseFloat(style.textIndent) <= -999) return false;
    const ink = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
    const paintedOtherwise = (one: Element) => {
      const { backgroundClip, webkitTextStrokeWidth } = getComputedStyle(one);
      return backgroundClip.includes('text') || webkitTextStrokeWidth !== '0px';
    };
    if (transparent.test(ink) && !sight.ancestorsOf(element).some(paintedOtherwise)) return false;
    return sight.isRendered(element) && !sight.shutsIn(element);
  }

  /** What stands between an element's text and its neighbours'. */
  function edgeOf(element: Element, style: CSSStyleDeclaration, inRow: boolean): string {
    if (element instanceof HTMLBRElement || element instanceof SVGTextElement) return ' ';
    if (style.display === 'contents') return '';
    if (style.display !== 'inline') return inRow || style.display.startsWith('inline') ? GAP : ' ';
    const spaced = [style.marginLeft, style.marginRight, style.paddingLeft].some((side) => side !== '0px');
    return spaced || element instanceof HTMLImageElement ? GAP : '';
  }

  /** For an element whose children are not what it shows. */
  function faceText(element: Element): string | undefined {
    if (element instanceof HTMLInputElement)
      return /^(button|submit|reset)$/.test(element.type) ? element.value : '';
    if (element instanceof HTMLSelectElement) {
      const shown = element.multiple || element.size > 1 ? element.options : element.selectedOptions;
      return chosen.has(element) && shown !== element.options
        ? ''
        : [...shown].map(({ label }) => label).join(' ');
    }
    const typedInto = element instanceof HTMLElement && element.isContentEditable;
    return typedInto || element instanceof HTMLTextAreaElement ? '' : undefined;
  }

  function generated(element: Element, pseudo: string): string {
    const style = getComputedStyle(element, pseudo);
    const [, words] = /^"((?:[^"\\]|\\.)*)"/.exec(style.content) ?? [];
    if (!words || style.display === 'none' || style.opacity === '0' || !showsText(element, style)) return '';
    if (sight.takesRoom(element) && sight.shareShown(element) === 'none') return '';
    return GAP + words.replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1') + GAP;
  }

  /** `withGenerated` takes in what style sheets write before and after elements. */
  function read(root: Element, withGenerated = false): Passage {
    const passage: Passage = { text: '', spans: [], cropped: [] };

    function take(node: Text, element: Element, style: CSSStyleDeclaration): void {
      const box = sight.boxOf(node);
      const share = sight.shareShown(node, box);
      if (share === 'none' || blendsIn(element, style, box)) return;
      if (share === 'part') passage.cropped.push({ node, start: passage.text.length });
      passage.text += node.data;
    }

    function visit(element: Element, inRow: boolean): void {
      const style = getComputedStyle(element);
      const { display } = style;
      if (display === 'none' || style.opacity === '0' || style.contentVisibility === 'hidden') return;
      const edge = edgeOf(element, style, inRow);
      passage.text += edge;
      const start = passage.text.length;
      const face = faceText(element);
      if (face === undefined) {
        if (withGenerated) passage.text += generated(element, '::before');
        const folded = element instanceof HTMLDetailsElement && !element.open;
        let shows: boolean | undefined;
        for (const child of sight.childrenOf(element)) {
          if (folded && child.nodeName !== 'SUMMARY') continue;
          if (child instanceof Element)
            visit(child, display.endsWith('flex') && style.flexDirection === 'row');
          else if (child instanceof Text && !child.data.trim()) passage.text += child.data && ' ';
          else if (child instanceof Text) {
            shows ??= showsText(element, style);
            if (shows) take(child, element, style);
          }
        }
        if (withGenerated) passage.text += generated(element, '::after');
      } else if (face && showsText(element, style) && sight.shareShown(element) !== 'none')
        passage.text += face;
      passage.spans.push({ element, start, end: passage.text.length });
      passage.text += edge;
    }

    visit(root, false);
    return passage;
  }

  /** The passage's text, with blanks for the words of which nothing shows. */
  function withoutCutWords({ text, cropped }: Passage): string {
    const range = new Range();
    let [shown, at] = ['', 0];
    for (const { node, start } of cropped) {
      shown += text.slice(at, start);
      shown += node.data.replace(/\S+/g, (word, from) => {
        range.setStart(node, from);
        range.setEnd(node, from + word.length);
        return sight.shareShown(node, range.getBoundingClientRect()) === 'none'
          ? ' '.repeat(word.length)
          : word;
      });
      at = start + node.length;
    }
    return shown + text.slice(at);
  }

  /** Icon fonts use private characters, and two numbers side by side are never one. */
  function clean(text: string): string {
    return text
      .replace(/[\ue000-\uf8ff]|[\udb80-\udbff][\udc00-\udfff]/g, GAP)
      .replace(/(?<=\d)\u2063+(?=\d)/g, ' ');
  }

  /** The innermost elements whose text passes the test. */
  function innermost({ text, spans }: Passage, passes: (text: string) => boolean): Element[] {
    const found: Passage['spans'] = [];
    for (const span of spans) {
      const holdsOne = (found.at(-1)?.start ?? -1) >= span.start;
      if (!holdsOne && span.end > span.start && passes(clean(text.slice(span.start, span.end))))
        found.push(span);
    }
    return found.map(({ element }) => element);
  }

  const textOf = (element: Element, withGenerated = false) => clean(read(element, withGenerated).text);

  return { chosen, read, withoutCutWords, clean, innermost, textOf };
}
