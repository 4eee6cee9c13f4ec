/** The parser drops comments, and a search of the text has to step over strings. One left open runs as far as it can. */
export const commentOrString =
  /#[^\r\n]*|("""|''')(?:[^\\]|\\.?)*?(?:\1|$)|"(?:[^\\"\n]|\\\r?.)*"?|'(?:[^\\'\n]|\\\r?.)*'?/gs;

/** The line of each offset, where they are asked for in order. */
export function lineCounter(text: string): (offset: number) => number {
  let [line, end] = [1, text.indexOf('\n')];
  return (offset) => {
    for (; end >= 0 && end < offset; line++) end = text.indexOf('\n', end + 1);
    return line;
  };
}

/** The offset of each place that the parser gives, which counts columns in bytes. */
export function offsetsIn(text: string): (line: number, column: number) => number {
  const [bytes, starts] = [Buffer.from(text), [0]];
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) starts.push(at + 1);
  const offsets = new Uint32Array(bytes.length === text.length ? 0 : bytes.length + 1);
  for (let at = 1; at < offsets.length; at++)
    offsets[at] = (offsets[at - 1] ?? 0) + unitsOf(bytes[at - 1] ?? 0);
  return (line, column) => {
    const byte = (starts[line - 1] ?? bytes.length) + column;
    return offsets[byte] ?? byte;
  };
}

/** The length in a string of the character that this byte of UTF-8 begins. */
const unitsOf = (byte: number) => (byte >= 0xf0 ? 2 : byte >> 6 === 2 ? 0 : 1);
