import type { Sight } from './sight.ts';

export type Camouflage = ReturnType<typeof camouflage>;

/** Text in the colour of what is behind it. Where that is anything but one plain colour, the text counts as seen. */
export function camouflage(sight: Sight) {
  /** Of 255, in each channel. */
  const ALIKE = 4;
  const CLEAR = 'rgba(0, 0, 0, 0)';
  const backdrops = new Map<Element, { element: Element; colour: string } | undefined>();
  const boxes = new Map<Element, DOMRect>();

  const mayBeDark = (scheme: string) =>
    scheme.includes('dark') || document.querySelector('meta[name=color-scheme][content*=dark]') !== null;

  /** The nearest box with a background, if that is one colour. */
  function backdropOf(element: Element): { element: Element; colour: string } | undefined {
    if (backdrops.has(element)) return backdrops.get(element);
    const { backgroundColor, backgroundImage, colorScheme } = getComputedStyle(element);
    const parent = sight.parentOf(element);
    let backdrop: ReturnType<typeof backdropOf>;
    if (backgroundImage !== 'none') backdrop = undefined;
    else if (backgroundColor !== CLEAR) backdrop = { element, colour: backgroundColor };
    else if (parent) backdrop = backdropOf(parent);
    // A frame with no background shows the page around it.
    else if (window === top && !mayBeDark(colorScheme)) backdrop = { element, colour: 'rgb(255, 255, 255)' };
    backdrops.set(element, backdrop);
    return backdrop;
  }

  function areAlike(ink: string, paper: string): boolean {
    if (/^rgba|\//.test(paper)) return false;
    if (!ink.startsWith('rgb') || !paper.startsWith('rgb')) return ink === paper;
    const [one = [], other = []] = [ink, paper].map((colour) => colour.match(/[\d.]+/g)?.map(Number));
    return other.every((level, channel) => Math.abs(level - (one[channel] ?? 0)) * (one[3] ?? 1) <= ALIKE);
  }

  const fills = ({ backgroundColor, backgroundImage, boxShadow, backdropFilter }: CSSStyleDeclaration) =>
    backgroundColor !== CLEAR || [backgroundImage, boxShadow, backdropFilter].some((one) => one !== 'none');

  const hasOrnament = (element: Element) =>
    ['::before', '::after']
      .map((pseudo) => getComputedStyle(element, pseudo))
      .some(
        (style) =>
          style.content !== 'none' &&
          (fills(style) || style.content.includes('url(') || style.borderWidth !== '0px'),
      );

  function paints(element: Element): boolean {
    const style = getComputedStyle(element);
    const isPicture = /^(img|video|canvas|svg|iframe|object|embed|progress|meter|input)$/.test(
      element.localName,
    );
    return (isPicture || fills(style) || style.borderWidth !== '0px') && sight.isRendered(element);
  }

  function blendsIn(element: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
    const backdrop = element instanceof HTMLElement ? backdropOf(element) : undefined;
    if (!backdrop || !areAlike(style.webkitTextFillColor, backdrop.colour)) return false;

    // Few texts come this far, and most of those are white on a picture that is no ancestor's background.
    if (style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px') return false;
    const overlaps = (other: DOMRect) =>
      other.left < box.right && other.right > box.left && other.top < box.bottom && other.bottom > box.top;
    const isPage = backdrop.element === document.body || backdrop.element === document.documentElement;
    if (!isPage && !overlaps(sight.boxOf(backdrop.element))) return false;
    const line = sight.ancestorsOf(element);
    const isAltered = (one: Element) => {
      const { filter, mixBlendMode, backdropFilter, boxShadow, borderImageSource } = getComputedStyle(one);
      const effects = one === backdrop.element ? [] : [filter, backdropFilter, mixBlendMode];
      return (
        [...effects, borderImageSource].some((effect) => !/^(none|normal)$/.test(effect)) ||
        boxShadow.includes('inset') ||
        hasOrnament(one)
      );
    };
    if (line.slice(0, line.indexOf(backdrop.element) + 1).some(isAltered)) return false;
    const hasPainter = (other: Element): boolean => {
      const itsBox = boxes.get(other) ?? sight.boxOf(other);
      boxes.set(other, itsBox);
      if (overlaps(itsBox) && !line.includes(other) && (paints(other) || hasOrnament(other))) return true;
      return [...sight.childrenOf(other)].some((child) => child instanceof Element && hasPainter(child));
    };
    return !hasPainter(backdrop.element);
  }

  function lookAfresh(): void {
    backdrops.clear();
    boxes.clear();
  }

  return { blendsIn, lookAfresh };
}
