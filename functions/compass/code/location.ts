/** Where an import leads: to a file here, to a package or the standard library, or nowhere that we can see. */
export type Location = { path: string } | 'elsewhere' | 'unresolved';

/** The file that an import leads to, and the name in it. */
export type Target = { path: string; name: string } | Exclude<Location, object>;
