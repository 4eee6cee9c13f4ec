import { createHash } from 'node:crypto';

/** The same names give the same stream, so that one part's draws never shift another's. */
export function randomOf(...names) {
  let state = createHash('sha1').update(names.join(' ')).digest().readInt32LE();
  function fraction() {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const remixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((remixed ^ (remixed >>> 16)) >>> 0) / 2 ** 32;
  }
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  return {
    between,
    chance: (likelihood) => fraction() < likelihood,
    pick: (choices) => choices[between(0, choices.length - 1)],
    /** A key of the object, as likely as its value says. */
    weighted(weights) {
      let left = fraction() * Object.values(weights).reduce((sum, weight) => sum + weight, 0);
      return Object.keys(weights).find((key) => {
        left -= weights[key];
        return left < 0;
      });
    },
  };
}
