const temporaryPath = /(?:\/tmp|\/var\/(?:tmp|folders)|\\Temp)[/\\][^\s'":)]*/g;
const word = /[\w-]+/g;
const isId = (token: string) =>
  token.length >= 7 && /\d/.test(token) && /^[\da-f-]+$|^[^_]*\d[a-z]+\d[a-z]+\d/i.test(token.slice(0, 64));
const measure =
  /(?<![\w.])\d+(?:\.\d+)? ?(?:[mµn]?s|sec(?:onds)?|[kKMG]i?B|%)(?!\w)|:\d+|(?<!\d)\d{4,}|^\s*(?:not ok )?\d+\b/g;

/** A line without what differs from run to run: times, ids, positions and temporary paths. */
export function steady(text: string): string {
  return text
    .replace(temporaryPath, '#')
    .replace(word, (token) => (isId(token) ? '#' : token))
    .replace(/\b([A-Z]{1,4})(\d{3,5})\b|0x[\da-f]+/g, (_, letters, code) =>
      letters ? `${letters}${[...code].join('_')}` : '#',
    )
    .replace(measure, '#')
    .replace(/([\s_=⎯━-])\1+/g, '$1')
    .trim();
}

/** The same without any number, unless it is part of a name. */
export const shapeOf = (text: string): string =>
  steady(text)
    .replace(/(?<![a-zA-Z_\d])\d[\d.]*/g, '#')
    .replace(/#[#.,:TZ -]*/g, '#');
