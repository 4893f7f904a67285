/** The options that go beyond the paper's model. Those that also say how to read are in `data`. */
import { MOST_GROUPS, type Responses } from '../data/responses.js';
import { InputError } from '../platform/errors.js';
import { BOOLEAN, wholeNumber, type Rules } from '../platform/option-rules.js';

export interface ExtensionOptions {
  /** Each has its own key and difficulties, and who belongs to which is inferred. Default: 1. */
  readonly cultures?: number;
  /** Learns the distributions of ability, bias and difficulty, in place of their Beta priors. */
  readonly hierarchical?: boolean;
}

export const EXTENSION_RULES: Rules<ExtensionOptions> = {
  cultures: wholeNumber(1, MOST_GROUPS),
  hierarchical: BOOLEAN,
};

/** The flags that call for the extended model. Responses bring those that they were read with. */
export function extensionFlags(
  { groups, multipleChoice, dontKnow }: Responses,
  { cultures = 1, hierarchical }: ExtensionOptions = {},
): string[] {
  const flags = {
    '--cultures': cultures > 1,
    '--group': groups !== undefined,
    '--multiple-choice': multipleChoice,
    '--hierarchical': hierarchical,
    '--dont-know': dontKnow !== undefined,
  };
  return Object.entries(flags).flatMap(([flag, isUsed]) => (isUsed ? flag : []));
}

/** @param user What fits only the paper's models, as a message names it. */
export function refuseExtensions(data: Responses, user: string, remedy: string): void {
  const flags = extensionFlags(data);
  if (flags.length > 0)
    throw new InputError(
      `${user} does not take responses read with ${flags.join(' and ')}. ${remedy}`,
    );
}
