/** The options that go beyond the paper's model. Those that also say how to read are in `data`. */
import { MOST_GROUPS, type Responses } from '../data/responses.js';
import { InputError } from '../platform/errors.js';
import { BOOLEAN, isListOf, wholeNumber, type Rules } from '../platform/option-rules.js';

export interface ExtensionOptions {
  /** Each has its own key and difficulties, and who belongs to which is inferred. Default: 1. */
  readonly cultures?: number;
  /** Learns the distributions of ability, bias and difficulty, in place of their Beta priors. */
  readonly hierarchical?: boolean;
  /** For `crm`: the ends of a slider, or `none`. Default: those that the responses show. */
  readonly bounds?: readonly [number, number] | 'none';
}

export const EXTENSION_RULES: Rules<ExtensionOptions> = {
  cultures: wholeNumber(1, MOST_GROUPS),
  hierarchical: BOOLEAN,
  bounds: [
    (ends) =>
      ends === 'none' ||
      (isListOf(Number.isFinite, 2, 2)(ends) && (ends as number[])[0] < (ends as number[])[1]),
    'the low and the high end, such as 0,100, or "none"',
  ],
};

/** @throws InputError if `cultures` is at odds with the responses. */
export function countCultures(
  { groups, respondents }: Responses,
  { cultures }: ExtensionOptions,
): number {
  if (groups && cultures !== undefined)
    throw new InputError(
      '--cultures infers who belongs to which culture, and --group says so. Drop one of them.',
    );
  if (cultures !== undefined && cultures > respondents.length)
    throw new InputError(
      `--cultures ${cultures} is more than the number of respondents, ${respondents.length}. Use fewer.`,
    );
  return groups?.names.length ?? cultures ?? 1;
}

/** The flags that call for the extended model. Responses bring those that they were read with. */
export function extensionFlags(
  { groups, multipleChoice, dontKnow, covariates }: Responses,
  { cultures = 1, hierarchical }: ExtensionOptions = {},
): string[] {
  const flags = {
    '--cultures': cultures > 1,
    '--group': groups !== undefined,
    '--multiple-choice': multipleChoice,
    '--hierarchical': hierarchical,
    '--covariates': covariates !== undefined,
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
