/** Where an import leads: to a file here, to a package or the standard library, or nowhere that we can see. */
export type Location = { path: string } | 'elsewhere' | 'unresolved';
