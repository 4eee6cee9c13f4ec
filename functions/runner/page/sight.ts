import type { cropping } from './cropping.ts';

export type Sight = ReturnType<typeof sight>;

/** The tree as it is drawn, through open shadow roots, and which parts of it a visitor can see. */
export function sight(makeCropping: typeof cropping) {
  const crop = makeCropping(parentOf);
  const clipped = new Map<Element, boolean>();

  function childrenOf(element: Element): Iterable<Node> {
    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return slotted.length > 0 ? slotted : (element.shadowRoot ?? element).childNodes;
  }

  function parentOf(node: Element | Text): Element | null {
    return (
      node.assignedSlot ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement)
    );
  }

  function ancestorsOf(element: Element): Element[] {
    const line: Element[] = [];
    for (let at: Element | null = element; at; at = parentOf(at)) line.push(at);
    return line;
  }

  function descendantsOf(root: Element, found: Element[] = []): Element[] {
    for (const child of childrenOf(root)) {
      if (!(child instanceof Element)) continue;
      found.push(child);
      descendantsOf(child, found);
    }
    return found;
  }

  /** Collapsed around its content, as a closed accordion is. */
  function shutsIn(element: Element): boolean {
    const { overflowX, overflowY, display } = getComputedStyle(element);
    if (overflowX === 'visible' && overflowY === 'visible') return false;
    if (element === document.body || element === document.documentElement) return false;
    if (display === 'contents' || display === 'inline') return false;
    const { width, height } = element.getBoundingClientRect();
    return (overflowX !== 'visible' && width <= 1) || (overflowY !== 'visible' && height <= 1);
  }

  /** Cut to nothing, or put where no scrolling leads. */
  function isPutAway(
    element: Element,
    { position, clip, clipPath, transform, filter }: CSSStyleDeclaration,
  ): boolean {
    if (/^(inset\((50|100)%\)|circle\(0(px|%)[ )])/.test(clipPath) || filter.includes('opacity(0)'))
      return true;
    if (position === 'static' && transform === 'none') return false;
    if (position !== 'relative' && /^rect\(([01]px,? ?){4}\)/.test(clip)) return true;
    const box = element.getBoundingClientRect();
    if (box.width === 0 || box.height === 0) return false;
    if (position === 'fixed' && element instanceof HTMLElement && !element.offsetParent)
      return box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
    if (box.right > 0 && box.bottom > 0) return false;
    // A carousel's track or a virtual list is moved aside, and its content reaches back in.
    if (element.scrollWidth > box.width + 1 || element.scrollHeight > box.height + 1)
      return box.right < -5000;
    const line = ancestorsOf(element);
    const rightToLeft = getComputedStyle(element).direction === 'rtl';
    const reach = (one: Element) => (rightToLeft ? one.scrollWidth - one.clientWidth : one.scrollLeft);
    return (
      line.reduce((edge, one) => edge + reach(one), box.right) <= 0 ||
      line.reduce((edge, one) => edge + one.scrollTop, box.bottom) <= 0
    );
  }

  function isClipped(element: Element): boolean {
    let answer = clipped.get(element);
    if (answer === undefined) {
      const style = getComputedStyle(element);
      const holder = crop.holderOf(element, style);
      answer = isPutAway(element, style) || (holder !== null && (shutsIn(holder) || isClipped(holder)));
      clipped.set(element, answer);
    }
    return answer;
  }

  /** On the page, though perhaps with nothing in it, as an empty list is. */
  function isRendered(element: Element): boolean {
    const parent = getComputedStyle(element).display === 'contents' && parentOf(element);
    if (parent) return isRendered(parent);
    return (
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && !isClipped(element)
    );
  }

  function boxOf(node: Node): DOMRect {
    if (node instanceof Element) return node.getBoundingClientRect();
    const range = new Range();
    range.selectNodeContents(node);
    return range.getBoundingClientRect();
  }

  function takesRoom(node: Node): boolean {
    const { width, height } = boxOf(node);
    return width > 0 && height > 0;
  }

  /** How much of a box the boxes around it let through. Of text, `box` may be that of one word. */
  function shareShown(node: Node, box = boxOf(node)) {
    if (box.width === 0 || box.height === 0) return 'none';
    if (node instanceof Element) return crop.shareOf(box, crop.openingAround(node));
    const parent = node instanceof Text && parentOf(node);
    return parent ? crop.shareOf(box, crop.openingOf(parent)) : 'none';
  }

  function isVisible(element: Element): boolean {
    if (!isRendered(element) || shutsIn(element)) return false;
    return (
      shareShown(element) !== 'none' ||
      [...childrenOf(element)].some((child) =>
        child instanceof Element ? isVisible(child) : shareShown(child) !== 'none',
      )
    );
  }

  function labelsOf(element: Element): HTMLLabelElement[] {
    return 'labels' in element && element.labels instanceof NodeList
      ? [...((element as HTMLInputElement).labels ?? [])]
      : [];
  }

  /** What a visitor sees of an element. A restyled checkbox or file input is itself hidden, and seen as its label. */
  function faceOf(element: Element): Element | undefined {
    if (isVisible(element)) return element;
    if (!(element instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(element.type))
      return undefined;
    const parent = parentOf(element);
    const overlays =
      element.checkVisibility({ visibilityProperty: true }) &&
      boxOf(element).width > 4 &&
      shareShown(element) !== 'none' &&
      !isClipped(element) &&
      parent !== null &&
      isVisible(parent);
    return labelsOf(element).find(isVisible) ?? (overlays ? element : undefined);
  }

  return {
    childrenOf,
    parentOf,
    ancestorsOf,
    descendantsOf,
    shutsIn,
    isRendered,
    isVisible,
    boxOf,
    takesRoom,
    labelsOf,
    faceOf,
    shareShown,
    lookAfresh() {
      clipped.clear();
      crop.lookAfresh();
    },
  };
}
