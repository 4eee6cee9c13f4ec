/** The part of the window's plane in which a box's content can be seen, with scrolling if need be. */
interface Opening {
  x: [from: number, to: number];
  y: [from: number, to: number];
}

/** What the boxes around a thing cut off for good. What a visitor can scroll to is not cut off. */
export function cropping(parentOf: (element: Element) => Element | null) {
  const endless: Opening['x'] = [-Infinity, Infinity];
  const openings = new Map<Element, Opening>();

  /** What is out of the flow escapes every box but the one that it is placed in. */
  function holderOf(element: Element, { position }: CSSStyleDeclaration): Element | null {
    if (!(element instanceof HTMLElement) || !/^(absolute|fixed)$/.test(position)) return parentOf(element);
    const { offsetParent } = element;
    if (position === 'fixed' || !offsetParent) return offsetParent;
    // The browser doesn't name a box in another's shadow root.
    let holder = parentOf(element);
    while (holder && holder !== offsetParent && getComputedStyle(holder).position === 'static')
      holder = parentOf(holder);
    return holder;
  }

  function openingAround(element: Element, style = getComputedStyle(element)): Opening {
    const holder = holderOf(element, style);
    return holder ? openingOf(holder) : { x: endless, y: endless };
  }

  function openingOf(element: Element): Opening {
    const opening = openings.get(element) ?? measured(element);
    openings.set(element, opening);
    return opening;
  }

  function measured(element: Element): Opening {
    const style = getComputedStyle(element);
    const around = openingAround(element, style);
    if (style.overflow === 'visible' || /^(contents|inline)$/.test(style.display)) return around;
    const { overflowX, overflowY } = style;
    const cuts = (overflow: string) => overflow === 'hidden' || overflow === 'clip';
    // A dialog stops the page from scrolling down only for as long as it is open.
    if (element === document.body || element === document.documentElement)
      return cuts(overflowX) ? { x: [0, innerWidth], y: endless } : around;

    // A script that draws its own scroll bar moves the box as the wheel turns.
    const isScripted = () =>
      (element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth) &&
      !element.dispatchEvent(new Event('proof:wheel', { composed: true, cancelable: true }));
    const along = (overflow: string, outer: Opening['x'], start: number, end: number): Opening['x'] => {
      if (overflow === 'visible') return outer;
      const [from, to] = [Math.max(outer[0], start), Math.min(outer[1], end)];
      return from < to && (!cuts(overflow) || isScripted()) ? endless : [from, to];
    };
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return { x: along(overflowX, around.x, left, right), y: along(overflowY, around.y, top, bottom) };
  }

  /** How much of a box shows. A line's box is taller than its letters, so a sliver is nothing. */
  function shareOf({ left, top, width, height }: DOMRect, { x, y }: Opening): 'all' | 'part' | 'none' {
    const across = Math.min(left + width, x[1]) - Math.max(left, x[0]);
    const down = Math.min(top + height, y[1]) - Math.max(top, y[0]);
    if (across < Math.min(width / 2, 2) || down < Math.min(height / 2, 4)) return 'none';
    return across < width - 1 || down < height - 1 ? 'part' : 'all';
  }

  return { holderOf, openingAround, openingOf, shareOf, lookAfresh: () => openings.clear() };
}
