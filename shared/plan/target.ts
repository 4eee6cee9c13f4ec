import * as z from 'zod';
import { oneOf, strict, text } from '../input/schema.ts';

// biome-ignore format: a word list reads best as a paragraph
export const roles = [
  'alert', 'alertdialog', 'application', 'article', 'banner', 'blockquote', 'button', 'caption', 'cell',
  'checkbox', 'code', 'columnheader', 'combobox', 'complementary', 'contentinfo', 'definition', 'deletion',
  'dialog', 'document', 'emphasis', 'feed', 'figure', 'form', 'grid', 'gridcell', 'group', 'heading', 'image',
  'img', 'insertion', 'link', 'list', 'listbox', 'listitem', 'log', 'main', 'mark', 'marquee', 'math', 'menu',
  'menubar', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'meter', 'navigation', 'note', 'option',
  'paragraph', 'progressbar', 'radio', 'radiogroup', 'region', 'row', 'rowgroup', 'rowheader', 'scrollbar',
  'search', 'searchbox', 'separator', 'slider', 'spinbutton', 'status', 'strong', 'subscript', 'superscript',
  'switch', 'tab', 'table', 'tablist', 'tabpanel', 'term', 'textbox', 'time', 'timer', 'toolbar', 'tooltip',
  'tree', 'treegrid', 'treeitem',
] as const;

export const MAX_NESTING = 5;

/** The ways to point at an element other than by role or name. */
export const locators = ['label', 'text', 'placeholder', 'test_id', 'css'] as const;

export interface Target extends Partial<Record<(typeof locators)[number], string>> {
  role?: (typeof roles)[number];
  name?: string;
  has_text?: string;
  within?: Target;
  nth?: number;
}

function namesOneWay(target: Target): boolean {
  const ways = [target.role ?? target.name, ...locators.map((locator) => target[locator])];
  return ways.filter((way) => way !== undefined).length === 1;
}

function targetNested(depth: number): z.ZodType<Target> {
  const tooDeep = z.never({ error: `targets nest at most ${MAX_NESTING} deep` });
  return strict({
    role: oneOf('role', roles).optional(),
    name: text.optional(),
    label: text.optional(),
    text: text.optional(),
    placeholder: text.optional(),
    test_id: text.optional(),
    css: text.optional(),
    has_text: text.optional(),
    within: z.lazy(() => (depth < MAX_NESTING ? targetNested(depth + 1) : tooDeep)).optional(),
    nth: z.int().min(1).optional(),
  }).refine(namesOneWay, {
    error: `needs exactly one of role (with or without a name), name, ${locators.join(', ')}`,
    when: ({ issues }) => issues.length === 0,
  });
}

export const targetSchema = targetNested(1);

// biome-ignore format: a word list reads best as a paragraph
const controlRoles: Target['role'][] = [
  'button', 'checkbox', 'combobox', 'link', 'listbox', 'menuitem', 'menuitemcheckbox', 'menuitemradio',
  'option', 'radio', 'searchbox', 'slider', 'spinbutton', 'switch', 'tab', 'textbox', 'treeitem',
];

/** Whether the target names a control or a piece of markup, and not something that a visitor reads. */
export function isControl({ role, text }: Target): boolean {
  return role ? controlRoles.includes(role) : text === undefined;
}
