import * as fc from 'fast-check';

/** Texts made mostly of the pieces that a parser cares about, with any character now and then. */
export const soupOf = (pieces: string[], maxLength = 12) =>
  fc
    .array(
      fc.oneof(
        { weight: 5, arbitrary: fc.constantFrom(...pieces) },
        fc.string({ unit: 'binary', maxLength: 3 }),
      ),
      { maxLength, size: 'max' },
    )
    .map((chosen) => chosen.join(''));
