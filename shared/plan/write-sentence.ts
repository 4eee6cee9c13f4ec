import { cleanupPrefix, commonClauses, fieldOf, forms, slotKind } from './grammar.ts';
import type { WalkedCheck } from './plan.ts';
import type { Step } from './step.ts';
import { targetSentence } from './target-sentence.ts';
import { quote } from './tokens.ts';

/** The step in words. Reading them back gives the step. */
export function sentenceOf(step: Step): string {
  const fields: Record<string, unknown> = step;
  const { say, clauses = [] } = forms[step.do];
  const applies = (clause: string) => {
    const field = fieldOf(clause) ?? '';
    return slotKind(field) === 'flag' ? fields[field] === true : fields[field] !== undefined;
  };
  return [say, ...[...clauses, ...commonClauses].filter(applies)]
    .join(' ')
    .replace(/\|\w+/g, '')
    .replace(/ \{(\w+)\}/g, (_, field: string) => {
      const slot = writeSlot(step, field, fields[field]);
      return slot && ` ${slot}`;
    });
}

/** The lines that, put under the criterion in an issue, give a model's check. */
export function scriptOf({ viewport, steps, cleanup = [] }: WalkedCheck): string[] {
  return [
    ...(viewport === 'phone' ? ['On a phone'] : []),
    ...steps.map(sentenceOf),
    ...cleanup.map((step) => cleanupPrefix + sentenceOf(step)),
  ];
}

function writeSlot(step: Step, field: string, value: unknown): string {
  const written = String(value);
  switch (slotKind(field)) {
    case 'target': {
      const spellOut = step.do === 'expect_visible' || step.do === 'expect_hidden';
      return 'target' in step && step.target ? targetSentence(step.target, spellOut) : '';
    }
    case 'path':
      return /^(\/|https?:)[^\s"“”]*$/.test(written) && !/[.,]$/.test(written) ? written : quote(written);
    case 'word':
      return /^[\p{L}\p{N}_+/-]+$/u.test(written) ? written : quote(written);
    case 'json':
      return quote(JSON.stringify(value));
    case 'flag':
      return '';
    case 'text':
      return quote(written);
    default:
      return written;
  }
}
