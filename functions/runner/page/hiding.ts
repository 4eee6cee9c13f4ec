import type { Sight } from './sight.ts';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Where in the window things are that a frame must not show. */
export function hiding(sight: Sight) {
  const plain = ({ x, y, width, height }: DOMRect): Box => ({ x, y, width, height });

  /** The element and whatever spills out of it. */
  function boxesOf(element: Element): Box[] {
    const content = new Range();
    content.selectNodeContents(element);
    const spill = getComputedStyle(element).overflow === 'visible' ? [content.getBoundingClientRect()] : [];
    return [element.getBoundingClientRect(), ...spill].map(plain);
  }

  /** What an element prints that is in no text node. */
  function printedBy(element: Element): string[] {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
      return [element.value, element.placeholder];
    if (element instanceof HTMLSelectElement) return [...element.options].map(({ label }) => label);
    if (element instanceof HTMLImageElement) return element.naturalWidth > 0 ? [] : [element.alt];
    if (!element.hasAttributes()) return [];
    return ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo).content);
  }

  function secretBoxes(source: string): Box[] {
    const pattern = new RegExp(source, 'gi');
    const boxes: Box[] = [];
    // All the text as one, since markup may split a secret.
    const pieces: { node: Text; start: number }[] = [];
    let text = '';
    (function visit(element: Element) {
      if (/^(script|style|head)$/.test(element.localName)) return;
      if (printedBy(element).some((printed) => printed.search(pattern) >= 0)) boxes.push(...boxesOf(element));
      for (const child of sight.childrenOf(element)) {
        if (child instanceof Element) visit(child);
        if (!(child instanceof Text)) continue;
        pieces.push({ node: child, start: text.length });
        text += child.data;
      }
    })(document.documentElement);

    for (const { index, 0: secret } of text.matchAll(pattern)) {
      for (const { node, start } of pieces) {
        const [from, to] = [Math.max(index - start, 0), Math.min(index + secret.length - start, node.length)];
        if (from >= to) continue;
        const range = new Range();
        range.setStart(node, from);
        range.setEnd(node, to);
        boxes.push(...[...range.getClientRects()].map(plain));
      }
    }
    return boxes;
  }

  return { plain, boxesOf, secretBoxes };
}
