import type { TextRules } from '../../../shared/plan/text-rules.ts';
import type { OutlineNode } from '../../../shared/runner/runner.ts';
import type { Naming } from './naming.ts';
import type { Sight } from './sight.ts';

/** A document's roles, names and labels. It never reads a field's value. */
export function outlining({ tidy }: TextRules, sight: Sight, naming: Naming) {
  const mere =
    /^(|paragraph|strong|emphasis|code|time|mark|rowgroup|separator|presentation|sectionheader|sectionfooter)$/;

  function detailsOf(element: Element): string[] {
    const attribute = (label: string, name: string) => {
      const value = element.getAttribute(name);
      return value && `${label} "${value}"`;
    };
    const options = element instanceof HTMLSelectElement ? [...element.options].slice(0, 20) : [];
    return [
      element instanceof HTMLInputElement &&
        !/^(text|checkbox|radio|submit|button)$/.test(element.type) &&
        element.type,
      attribute('placeholder', 'placeholder'),
      attribute('test id', 'data-testid'),
      element instanceof HTMLAnchorElement && element.origin === location.origin && `to ${element.pathname}`,
      options.length > 0 && `options ${options.map(({ label }) => `"${label}"`).join(', ')}`,
      element.matches(':disabled, [aria-disabled="true"]') && 'disabled',
      element.matches(':required') && 'required',
    ].filter((detail) => typeof detail === 'string' && detail !== '') as string[];
  }

  function outline(root: Element, depth = 0): (OutlineNode & { element: Element })[] {
    return [...sight.childrenOf(root)].flatMap((element) => {
      if (!(element instanceof Element) || getComputedStyle(element).display === 'none') return [];
      const role = /^i?frame$/.test(element.localName) ? 'frame' : naming.roleOf(element);
      const listed = !mere.test(role) || element.hasAttribute('data-testid');
      if (!listed || !sight.faceOf(element)) return outline(element, depth);
      const node = {
        element,
        depth,
        role: role || 'element',
        name: tidy(naming.nameWithoutValues(element)),
        details: detailsOf(element),
      };
      const isLeaf = element instanceof HTMLSelectElement || naming.isEditor(element);
      return [node, ...(isLeaf ? [] : outline(element, depth + 1))];
    });
  }

  return { outline };
}
