// biome-ignore format: a word list reads best as a paragraph
export const keyNames = [
  'Enter', 'Tab', 'Escape', 'Space', 'Backspace', 'Delete', 'Insert', 'Home', 'End', 'PageUp', 'PageDown',
  'ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Shift', 'Control', 'Alt', 'Meta', 'ControlOrMeta',
  'F1', 'F2', 'F3', 'F4', 'F5', 'F6', 'F7', 'F8', 'F9', 'F10', 'F11', 'F12',
];

const nicknames = new Map([
  ['esc', 'Escape'],
  ['return', 'Enter'],
  ['del', 'Delete'],
  ['ctrl', 'Control'],
  ['cmd', 'Meta'],
  ['up', 'ArrowUp'],
  ['down', 'ArrowDown'],
  ['left', 'ArrowLeft'],
  ['right', 'ArrowRight'],
]);

/** The browser's name for a key or a chord such as ctrl+k, or nothing if there is no such key. */
export function keyChord(written: string): string | undefined {
  const parts = written.split(/(?<=.)\+(?=.)/);
  const keys = parts.map((part) => {
    if (/^[ -~]$/.test(part)) return parts.length > 1 && !/shift/i.test(written) ? part.toLowerCase() : part;
    if (/^(Key[A-Z]|Digit\d)$/.test(part)) return part;
    const lower = part.toLowerCase();
    return nicknames.get(lower) ?? keyNames.find((name) => name.toLowerCase() === lower);
  });
  return keys.includes(undefined) ? undefined : keys.join('+');
}
