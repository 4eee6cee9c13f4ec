import { writeFileSync } from 'node:fs';
import * as z from 'zod';
import { configSchema } from '../../shared/config/config.ts';
import { stepSchema } from '../../shared/plan/step.ts';

/** For editors. It is looser than the command, which also reads sentences and checks addresses. */
export function editorSchema(): object {
  return z.toJSONSchema(configSchema, {
    io: 'input',
    target: 'draft-7',
    reused: 'ref',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema === stepSchema) jsonSchema.oneOf = [{ type: 'string' }, ...(jsonSchema.oneOf ?? [])];
      // A project's id may be its number.
      if (jsonSchema.properties?.id) jsonSchema.properties.id = { type: ['string', 'integer'] };
    },
  });
}

if (import.meta.main) writeFileSync('proof.schema.json', `${JSON.stringify(editorSchema())}\n`);
