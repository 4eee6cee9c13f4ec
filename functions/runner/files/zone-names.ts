import { DateTime, FixedOffsetZone, IANAZone } from 'luxon';
import { findIana } from 'windows-iana';

/** Some writers put a path before the name. */
export function standardZone(name: string): string | undefined {
  return [name, ...[3, 2].map((parts) => name.split('/').slice(-parts).join('/'))].find(IANAZone.isValidZone);
}

/** A zone as Windows names it, "Eastern Standard Time", or shows it, "(UTC-05:00) Eastern Time (US & Canada)". */
export function windowsZone(name: string): string | FixedOffsetZone | undefined {
  const [, offset, places = name] = /^\(?(?:UTC|GMT) ?([+-]\d\d?(?::?\d\d)?)?\)?(.*)/i.exec(name) ?? [];
  const winter = FixedOffsetZone.parseSpecifier(`UTC${offset?.replace(/(?<=\d\d)(?=\d\d$)/, ':') ?? ''}`);
  if (!places) return winter;
  const [named] = findIana(name, '001');
  if (named || places === name) return named;

  const words = places.split(/[,:(]/).map((place) => place.trim());
  const candidates = [
    ...words.flatMap((place) => findIana(place.replace(/ Time$/, ' Standard Time'), '001')),
    ...Intl.supportedValuesOf('timeZone').filter((zone) =>
      words.includes(zone.replace(/.*\//, '').replaceAll('_', ' ')),
    ),
  ];
  // The offset in the name leaves out daylight saving, so it can only confirm a place.
  const leastOffset = (zone: string) =>
    Math.min(...[1, 7].map((month) => DateTime.fromObject({ month }, { zone }).offset));
  return candidates.find((zone) => leastOffset(zone) === winter?.offset(0));
}
