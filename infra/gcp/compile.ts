import { readdirSync } from 'node:fs';

// Run once as the image is built. Loading a module is enough to put it in Node's compile cache.

const chunks = new URL('../../chunks/', import.meta.url);
const libraries = ['functions-framework/testing', 'firestore', 'storage', 'run'].map(
  (name) => `@google-cloud/${name}`,
);
for (const name of [...libraries, ...readdirSync(chunks).map((chunk) => new URL(chunk, chunks).href)])
  await import(name);
