import type { TextRules } from '../../../shared/plan/text-rules.ts';
import type { Naming } from './naming.ts';
import type { Reading } from './reading.ts';
import type { Sight } from './sight.ts';

export interface Point {
  x: number;
  y: number;
}

/** Why a control can't be used, in words that follow "found". */
export interface Obstacle {
  obstacle: string;
}

/** Reading controls, and getting them ready for the keyboard and the mouse. */
export function handling({ equals }: TextRules, sight: Sight, reading: Reading, naming: Naming) {
  const presses = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'touchstart', 'touchend'];
  let guard: { missed?: boolean; watch: AbortController } | undefined;

  const isField = (element: Element) =>
    element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

  /** A label, or the text in it, stands for its control. */
  function controlOf(element: Element): Element {
    return naming.isControl(element) ? element : (element.closest('label')?.control ?? element);
  }

  function isDisabled(element: Element): boolean {
    const off = 'button:disabled, [aria-disabled="true" i]';
    return (
      controlOf(element).matches(':disabled') || sight.ancestorsOf(element).some((one) => one.matches(off))
    );
  }

  function isChecked(element: Element): boolean | undefined {
    const control = controlOf(element);
    if (control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type))
      return control.checked;
    const state = control.getAttribute('aria-checked') ?? control.getAttribute('aria-pressed');
    return state === null ? undefined : state === 'true';
  }

  /** Its value, first as a visitor reads it, then as the form sends it. Nothing, if it is not a field. */
  function valuesOf(element: Element): string[] {
    const control = controlOf(element);
    if (control instanceof HTMLSelectElement) {
      const options = [...control.selectedOptions];
      return [options.map(({ label }) => label).join(', '), options.map(({ value }) => value).join(', ')];
    }
    if (isField(control)) return [control.value];
    // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are in its layout
    if (naming.isEditor(control)) return [control.innerText.replace(/\n$/, '')];
    return [control.ariaValueText, control.ariaValueNow].filter((value) => value !== null);
  }

  function stateOf(element: Element) {
    const control = controlOf(element);
    return {
      disabled: isDisabled(element),
      checked: isChecked(element),
      values: valuesOf(element),
      password: control instanceof HTMLInputElement && control.type === 'password',
    };
  }

  function topmostAt({ x, y }: Point): Element | null {
    let hit = document.elementFromPoint(x, y);
    while (hit?.shadowRoot) {
      const inner = hit.shadowRoot.elementFromPoint(x, y);
      if (!inner || inner === hit) break;
      hit = inner;
    }
    return hit;
  }

  function pointsOn(face: Element): Point[] {
    const range = new Range();
    range.selectNodeContents(face);
    const boxes = [...face.getClientRects(), ...(sight.takesRoom(face) ? [] : range.getClientRects())];
    return boxes.slice(0, 4).flatMap((box) => {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [
        Math.min(box.right, innerWidth) - left,
        Math.min(box.bottom, innerHeight) - top,
      ];
      const along = (across: number, down: number) => ({ x: left + width * across, y: top + height * down });
      return width > 0 && height > 0
        ? [along(0.5, 0.5), along(0.1, 0.5), along(0.9, 0.5), along(0.5, 0.15)]
        : [];
    });
  }

  /** Whether a press on `hit` is a press on the element. */
  function belongs(hit: Element, element: Element): boolean {
    const line = sight.ancestorsOf(hit);
    if (line.includes(element)) return true;
    // A link in "I agree to the terms" leads away, and ticks nothing.
    if (sight.labelsOf(element).some((label) => line.includes(label))) return !hit.closest('a[href]');
    // Text is often left out of hit testing, inside a control that is not.
    return !naming.isControl(element) && naming.isControl(hit) && sight.ancestorsOf(element).includes(hit);
  }

  /** Scrolls the element clear of whatever covers it, and says where to press. */
  function reach(element: Element, forTyping = false): Point | Obstacle {
    const face = sight.faceOf(element);
    if (!face) return { obstacle: 'it hidden' };
    // A prompt or a styled stand-in drawn over a field doesn't stop the keyboard.
    const decorates = (hit: Element) =>
      forTyping && sight.boxOf(hit).height < 2 * sight.boxOf(face).height + 20;
    let cover: Element | null = null;
    for (const block of [undefined, 'center', 'end', 'start'] as const) {
      if (block) face.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
      for (const point of pointsOn(face)) {
        const hit = topmostAt(point);
        if (hit && (belongs(hit, element) || decorates(hit))) return point;
        cover = hit ?? cover;
      }
    }
    if (!cover) return { obstacle: 'it outside the window' };
    const around = sight.ancestorsOf(element).includes(cover);
    return { obstacle: around ? 'it closed to the pointer' : `it covered by ${naming.describe(cover)}` };
  }

  /** The page may move between aiming and pressing. A press that would land elsewhere is swallowed. */
  function guardPress(element: Element): void {
    guard?.watch.abort();
    const current: typeof guard = { watch: new AbortController() };
    guard = current;
    const inspect = (event: Event) => {
      const [hit] = event.composedPath();
      if (!event.isTrusted || !(hit instanceof Element)) return;
      current.missed ??= !belongs(hit, element);
      if (!current.missed) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const type of presses)
      addEventListener(type, inspect, { capture: true, passive: false, signal: current.watch.signal });
  }

  function pressMissed(): boolean {
    guard?.watch.abort();
    return guard?.missed === true;
  }

  function announce(control: Element): void {
    for (const type of ['input', 'change'])
      control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }

  /** Focuses a field with its content selected. Pickers take no typing, so those are set here. */
  function prepareToType(element: Element, value: string): { typing: boolean } | Obstacle {
    const field = controlOf(element);
    const untypable =
      field instanceof HTMLInputElement &&
      /^(button|submit|reset|checkbox|radio|file|image)$/.test(field.type);
    if (untypable || !(isField(field) || (field instanceof HTMLElement && field.isContentEditable)))
      return { obstacle: `${naming.describe(field)}, which takes no text` };
    if (isField(field) && field.readOnly) return { obstacle: 'it read-only' };
    field.focus({ preventScroll: true });
    if (!field.matches(':focus') && !field.closest(':focus')) return { obstacle: 'that it takes no focus' };
    if (
      field instanceof HTMLInputElement &&
      /^(date|time|month|week|datetime-local|color|range)$/.test(field.type)
    ) {
      field.value = value.trim();
      if (!equals(field.value, value))
        return { obstacle: `a ${field.type} field that doesn't take that value` };
      announce(field);
      return { typing: false };
    }
    if (isField(field)) field.select();
    else getSelection()?.selectAllChildren(field);
    return { typing: true };
  }

  /** `native` is false for a drop-down that the page draws itself, which has to be clicked. */
  function choose(element: Element, wanted: string): { native: boolean } | { options: string[] } | Obstacle {
    const list = controlOf(element);
    if (!(list instanceof HTMLSelectElement)) return { native: false };
    const options = [...list.options].filter(({ hidden }) => !hidden);
    const option =
      options.find(({ label }) => equals(label, wanted)) ?? options.find(({ value }) => value === wanted);
    if (!option) return { options: options.map(({ label }) => label) };
    if (option.matches(':disabled')) return { obstacle: 'that option disabled' };
    list.focus({ preventScroll: true });
    option.selected = true;
    reading.chosen.add(list);
    announce(list);
    return { native: true };
  }

  function focus(element: Element): boolean {
    const control = controlOf(element);
    if (control instanceof HTMLElement || control instanceof SVGElement) control.focus();
    return control.matches(':focus-within');
  }

  /** Whether using it would do something already. A `dead` button certainly would not. */
  function wiringOf(element: Element): 'wired' | 'unsure' | 'dead' {
    const href = element.closest('a')?.getAttribute('href');
    const isHeard = (detail?: 'anywhere') =>
      !element.dispatchEvent(new CustomEvent('proof:wired', { detail, composed: true, cancelable: true }));
    if ((href && !/^(#$|javascript:)/.test(href)) || isHeard()) return 'wired';
    const needsScript =
      element instanceof HTMLButtonElement &&
      (element.type === 'button' || !element.form) &&
      !element.matches('[popovertarget], [commandfor], a *, :disabled');
    return needsScript && !isHeard('anywhere') ? 'dead' : 'unsure';
  }

  return { isField, stateOf, reach, guardPress, pressMissed, prepareToType, choose, focus, wiringOf };
}
