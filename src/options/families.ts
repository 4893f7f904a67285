/** The option that declares respondents who share their errors. */
import { isListOf, type Rules } from '../platform/option-rules.js';
import { isId, type Id } from './constraints.js';

export interface FamilyOptions {
  /** Respondents who share their errors, and so count as one: a list of ids, or several such lists. */
  readonly family?: readonly Id[] | readonly (readonly Id[])[];
}

const isFamily = isListOf(isId, 2);

export const FAMILY_RULES: Rules<FamilyOptions> = {
  family: [
    (value) => isFamily(value) || isListOf(isFamily, 0)(value),
    'the ids of two or more respondents, for each family',
  ],
};

export function familiesOf({ family = [] }: FamilyOptions): readonly (readonly Id[])[] {
  return (isFamily(family) ? [family] : family) as readonly (readonly Id[])[];
}
