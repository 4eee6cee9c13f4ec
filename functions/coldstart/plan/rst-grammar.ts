import { readFileSync } from 'node:fs';

// The bundle holds these bytes, since the grammar's package may compile an addon when it is installed.
export default readFileSync(new URL(import.meta.resolve('tree-sitter-rst/tree-sitter-rst.wasm')));
