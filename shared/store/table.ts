import * as z from 'zod';
import type { Store } from './store.ts';

const FORMAT = 1;

const PAGE = 500;
const MAX_CONFLICTS = 100;

type Key = readonly (string | number)[];

/** A kind of record. */
export interface Kind<T> {
  name: string;
  schema: z.ZodType<T>;
  key(record: T): Key;
  /** The order of lists, where that isn't the order of keys. */
  position?(record: T): Key;
}

export function kind<T>(
  name: string,
  schema: z.ZodType<T>,
  keys: Pick<Kind<T>, 'key' | 'position'>,
): Kind<T> {
  return { name, schema, ...keys };
}

/** Numbers are padded, so that keys sort as their parts do. */
function encodeKey(key: Key): string {
  return key
    .map((part) => `${typeof part === 'number' ? String(part).padStart(16, '0') : encodeURIComponent(part)} `)
    .join('');
}

export function encodeRecord(record: object): string {
  return JSON.stringify({ format: FORMAT, ...record });
}

const envelope = z.looseObject({ format: z.int() });

export function decodeRecord<T>(schema: z.ZodType<T>, body: string): T {
  const { format, ...record } = envelope.parse(JSON.parse(body));
  if (format !== FORMAT)
    throw new Error(`This data is in format ${format}, from a newer Proof of Done. Upgrade to read it.`);
  return schema.parse(record);
}

export function table<T extends object>(store: Store, { name, schema, key, position = key }: Kind<T>) {
  const rowOf = (record: T) => ({ body: encodeRecord(record), position: encodeKey(position(record)) });
  const range = (prefix: Key) => ({
    above: encodeKey(prefix).slice(0, -1),
    below: `${encodeKey(prefix)}\x7f`,
  });

  /** The records that come last among those whose position starts with the prefix, last first. */
  async function newest(limit: number, ...prefix: Key): Promise<T[]> {
    const rows = await store.list(name, { ...range(prefix), limit, descending: true });
    return rows.map((row) => decodeRecord(schema, row.body));
  }

  return {
    async get(...parts: Key): Promise<T | undefined> {
      const row = await store.get(name, encodeKey(parts));
      return row && decodeRecord(schema, row.body);
    },

    /** False if there is one already. */
    create(record: T): Promise<boolean> {
      return store.create(name, encodeKey(key(record)), rowOf(record));
    },

    /**
     * Writes what `change` makes of the current record, and returns it; `undefined` writes nothing.
     * `change` runs again if somebody else wrote first.
     */
    async update(parts: Key, change: (current: T | undefined) => T | undefined): Promise<T | undefined> {
      const id = encodeKey(parts);
      for (let conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
        const row = await store.get(name, id);
        const next = change(row && decodeRecord(schema, row.body));
        if (!next) return undefined;
        if (
          await (row
            ? store.replace(name, id, rowOf(next), row.version)
            : store.create(name, id, rowOf(next)))
        )
          return next;
      }
      throw new Error(`The ${name} record ${parts.join(' ')} keeps changing`);
    },

    /** Every record whose position starts with the prefix, in order. */
    async all(...prefix: Key): Promise<T[]> {
      const records: T[] = [];
      for (let { above, below } = range(prefix); ;) {
        const rows = await store.list(name, { above, below, limit: PAGE, descending: false });
        records.push(...rows.map((row) => decodeRecord(schema, row.body)));
        const last = rows[PAGE - 1];
        if (!last) return records;
        above = last.position;
      }
    },

    newest,

    /** As `newest`, from where an earlier page ended. A cursor is anybody's text, and leads nowhere outside the prefix. */
    async page(
      limit: number,
      cursor: string | null,
      ...prefix: Key
    ): Promise<{ records: T[]; next?: string }> {
      const whole = range(prefix);
      const below = cursor ? encodeKey(prefix) + cursor.replace(/[^ -~]/g, '').slice(0, 1000) : whole.below;
      const rows = await store.list(name, { ...whole, below, limit: limit + 1, descending: true });
      return {
        records: rows.slice(0, limit).map((row) => decodeRecord(schema, row.body)),
        next: rows[limit] && rows[limit - 1]?.position.slice(encodeKey(prefix).length),
      };
    },

    last: async (...prefix: Key): Promise<T | undefined> => (await newest(1, ...prefix))[0],
  };
}
