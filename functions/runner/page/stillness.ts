import type { Sight } from './sight.ts';

/** Makes the page hold still for a frame, and tells whether anything has changed since the last one. */
export function stillness(sight: Sight) {
  /** Skipping this much of an animation is no different from having waited for it. */
  const BRIEF_MS = 1000;
  const roots = new Set<Document | ShadowRoot>();
  const frozen: { animation: Animation; time: CSSNumberish | null; rate: number }[] = [];
  const caretless = new CSSStyleSheet();
  caretless.replaceSync('* { caret-color: transparent !important }');
  let changes = 0;
  const observer = new MutationObserver(() => changes++);
  for (const type of ['scroll', 'focusin', 'focusout', 'toggle', 'load', 'error'])
    document.addEventListener(type, () => changes++, true);

  function watch(root: Document | ShadowRoot): void {
    if (roots.has(root)) return;
    roots.add(root);
    changes++;
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }

  function animations(): Animation[] {
    for (const root of roots) if (root instanceof ShadowRoot && !root.host.isConnected) roots.delete(root);
    return [document, ...[...roots].filter((root) => root !== document)]
      .flatMap((root) => root.getAnimations())
      .filter(
        ({ playState, playbackRate, timeline }) =>
          playState === 'running' && playbackRate > 0 && timeline === document.timeline,
      );
  }

  const endOf = (animation: Animation) => Number(animation.effect?.getComputedTiming().endTime ?? 0);

  function finishBriefAnimations(): void {
    for (const animation of animations()) {
      if (endOf(animation) > BRIEF_MS) continue;
      animation.finish();
      changes++;
    }
  }

  /** A long animation may be a toast's countdown, so it is only posed for the frame, and then carries on. */
  function pose(animation: Animation): void {
    const end = endOf(animation);
    const last =
      animation.effect instanceof KeyframeEffect ? animation.effect.getKeyframes().at(-1) : undefined;
    const vanishes = last?.opacity === '0' || last?.visibility === 'hidden';
    frozen.push({ animation, time: animation.currentTime, rate: animation.playbackRate });
    animation.playbackRate = 0;
    if (end === Number.POSITIVE_INFINITY) animation.currentTime = 0;
    else
      animation.currentTime = vanishes
        ? Math.max(end / 2, Number(animation.effect?.getTiming().delay ?? 0))
        : end - 0.01;
  }

  function release(): void {
    for (const { animation, time, rate } of frozen.splice(0)) {
      animation.currentTime = time;
      animation.playbackRate = rate;
    }
  }

  /** `stamp` stays the same for as long as the picture does. A page that was moving needs its `release`. */
  function hold(): { stamp: string; moving: boolean } {
    watch(document);
    const fields: unknown[] = [];
    for (const element of sight.descendantsOf(document.documentElement)) {
      if (element.shadowRoot) watch(element.shadowRoot);
      // These change with no trace in the tree.
      if (/^(canvas|video|iframe|frame|embed|object)$/.test(element.localName)) changes++;
      if (element.localName.includes('-') && !element.shadowRoot && !element.firstChild) changes++;
      if ('value' in element) fields.push(element.value, 'checked' in element && element.checked);
    }
    for (const root of roots) {
      const typing = root.activeElement?.matches(':read-write');
      if (typing && !root.adoptedStyleSheets.includes(caretless)) root.adoptedStyleSheets.push(caretless);
    }
    finishBriefAnimations();
    for (const animation of animations()) pose(animation);
    changes += observer.takeRecords().length;
    const state = [performance.timeOrigin, changes, frozen.length, scrollX, scrollY, document.fonts.status];
    return { stamp: JSON.stringify([state, fields]), moving: frozen.length > 0 };
  }

  return { finishBriefAnimations, hold, release };
}
