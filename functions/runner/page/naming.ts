import type { TextRules } from '../../../shared/plan/text-rules.ts';
import type { Reading } from './reading.ts';
import type { Sight } from './sight.ts';

export type Naming = ReturnType<typeof naming>;

/** Chromium's own accessibility answers, which it gives to scripts under the flag ComputedAccessibilityInfo. */
type Accessible = Element & { computedRole?: string | null; computedName?: string | null };

/** Roles and names, as Chromium computes them, and the few that it leaves blank. */
export function naming({ tidy }: TextRules, sight: Sight, { clean, textOf }: Reading) {
  const controls =
    /^(button|link|textbox|searchbox|combobox|listbox|option|checkbox|radio|switch|slider|spinbutton|tab|treeitem|menuitem\w*)$/;
  const roleless = /^(div|span|b|i|small|br|label|path|g|use|script|style|link|meta)$/;
  // It has no word for these when it takes a table for layout, or an input is hidden behind its label.
  const unspoken: Record<string, string> = {
    table: 'table',
    tr: 'row',
    td: 'cell',
    th: 'columnheader',
    summary: 'button',
    checkbox: 'checkbox',
    radio: 'radio',
    file: 'button',
    date: 'textbox',
    time: 'textbox',
    month: 'textbox',
    week: 'textbox',
    color: 'textbox',
    'datetime-local': 'textbox',
  };

  function isEditor(element: Element): element is HTMLElement {
    return (
      element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable
    );
  }

  function roleOf(element: Accessible): string {
    // Most of a page has no role unless it is given one, and asking costs a pass over the layout.
    const role =
      !roleless.test(element.localName) || element.hasAttribute('role') ? element.computedRole : '';
    if (role && role !== 'generic' && role !== 'none') return role;
    if (isEditor(element)) return 'textbox';
    const implied = unspoken[element instanceof HTMLInputElement ? element.type : element.localName];
    return implied ? (element.getAttribute('role') ?? implied) : '';
  }

  /** What is written beside a field to say what it is for. */
  function labelsOf(element: Accessible): string[] {
    const byAria = element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby');
    const withoutField = (label: HTMLLabelElement) => {
      const own = label.contains(element) ? textOf(element) : '';
      return textOf(label).replace(own, '').trim()
        ? textOf(label).replace(own, '')
        : (label.textContent ?? '');
    };
    const spoken = byAria ? [element.computedName || (element.getAttribute('aria-label') ?? '')] : [];
    return [...spoken, ...sight.labelsOf(element).map(withoutField)].map(clean);
  }

  function nameOf(element: Accessible): string {
    // A file input's computed name ends in the state of its button.
    const isFileInput = element instanceof HTMLInputElement && element.type === 'file';
    const computed = isFileInput ? '' : clean(element.computedName ?? '');
    return tidy(computed) ? computed : (labelsOf(element)[0] ?? '');
  }

  /** Chromium puts a field's value into the name of a cell or a label around it. */
  function nameWithoutValues(element: Element): string {
    const sources = [element, ...sight.labelsOf(element), ...(element.ariaLabelledByElements ?? [])];
    const holdsField = sources.some((source) =>
      [...(source === element ? [] : [source]), ...sight.descendantsOf(source)].some(
        (one) => one !== element && (one.matches('input, textarea, select') || isEditor(one)),
      ),
    );
    if (!holdsField) return nameOf(element);
    const printed = sources.slice(1).map((source) => textOf(source));
    const fromContent = isControl(element) && printed.length === 0 ? textOf(element) : '';
    return element.getAttribute('aria-label') ?? (fromContent || printed.join(' '));
  }

  function isControl(element: Element): boolean {
    return controls.test(roleOf(element));
  }

  /** Has no role, but invites a click. */
  function looksClickable(element: Element): boolean {
    return (
      getComputedStyle(element).cursor === 'pointer' ||
      element.closest('[onclick], [tabindex="0"], a') !== null
    );
  }

  function short(text: string, length: number): string {
    const line = tidy(text);
    return line.length > length ? `${line.slice(0, line.lastIndexOf(' ', length) + 1)}…` : line;
  }

  /** Enough to tell it from others of its name. Cut between words, so that a secret is whole or gone. */
  function describe(element: Element): string {
    const name = tidy(nameOf(element)) || tidy(textOf(element));
    const around = sight
      .ancestorsOf(element)
      .slice(1, 5)
      .find((one) => tidy(textOf(one)).length > name.length);
    const beside = around && tidy(textOf(around)).length < 200 ? ` in "${short(textOf(around), 60)}"` : '';
    return `${roleOf(element) || element.localName} "${short(name, 60)}"${beside}`;
  }

  return { isEditor, roleOf, labelsOf, nameOf, nameWithoutValues, isControl, looksClickable, describe };
}
