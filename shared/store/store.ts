interface Row {
  body: string;
  /** Its place in lists. It may change with the body. */
  position: string;
}

export interface StoredRow extends Row {
  version: string;
}

interface Range {
  /** Positions lie strictly between these two. */
  above: string;
  below: string;
  limit: number;
  descending: boolean;
}

/** All that a database must do. Every rule is written once, above this. */
export interface Store {
  get(kind: string, key: string): Promise<StoredRow | undefined>;
  /** False if the key is taken. */
  create(kind: string, key: string, row: Row): Promise<boolean>;
  /** False if the row has changed since that version. */
  replace(kind: string, key: string, row: Row, version: string): Promise<boolean>;
  list(kind: string, range: Range): Promise<StoredRow[]>;
}
