import type { Link } from './records.ts';
import type { Roll } from './roll.ts';

type Seal = Pick<Roll, 'project' | 'id' | 'sequence' | 'previous'>;

/** Why a link doesn't follow from the one before it. With no roll, only what the links alone show. */
export function faultsOfLink(link: Link, before: Link | undefined, roll: Seal | undefined): string[] {
  const faults = link.sequence === (before?.sequence ?? 0) + 1 ? [] : ['the roll before it has been dropped'];
  const inPlace =
    !roll ||
    (roll.project === link.project &&
      roll.id === link.roll &&
      roll.sequence === link.sequence &&
      roll.previous === (before?.hash ?? null));
  return inPlace ? faults : [...faults, 'it was sealed in another place of the chain'];
}
