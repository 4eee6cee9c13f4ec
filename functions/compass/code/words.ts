const filler = new Set(
  'a about after all also an and any are as at be been but by can could do does for from has have how i if in into is issue it its me my no not of on or our should so src that the their then there this to was we what when which why will with would you'.split(
    ' ',
  ),
);

/** The words in prose or in names such as `applyDiscounts`, cut so that "applied" meets "apply". */
export function stemsOf(text: string): string[] {
  const words = text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu) ?? [];
  return words
    .map((word) => word.toLowerCase())
    .filter((word) => word.length > 1 && !filler.has(word))
    .map((word) => word.replace(/(?<=...)(ie[sd]|ings?|ions?|e[sd]|(?<!s)s|e|y)$/, ''));
}
