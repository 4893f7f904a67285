import type { Questionnaire } from '../../data/questionnaire.js';
import { offers } from '../../data/responses.js';
import { InputError } from '../../platform/errors.js';
import type { BetaPrior } from '../beta-prior.js';
import { constraintsOf, entriesOf, UNIT_PARAMETERS } from '../gcm/constraints.js';
import { GCM_VARIANTS } from '../gcm/specification.js';
import type { ExtendedSpecification } from './specification.js';

/** @throws InputError for options that make no sense together, or that the sampler does not do. */
export function refuseUnsupported(specification: ExtendedSpecification, data: Questionnaire): void {
  const { name, priors, cultures, hierarchical, fixedBaseRate } = specification;
  const constraints = constraintsOf(specification);
  const isUsed = (part: keyof typeof constraints): boolean =>
    Object.keys(constraints[part]).length > 0;
  const isLopsided = ({ alpha, beta }: BetaPrior): boolean => alpha !== beta;
  const isSet = ({ alpha, beta }: BetaPrior): boolean => alpha !== 1 || beta !== 1;
  const labels = data.labels.length;
  const isBeyondYesNo = labels > 2 || data.choices !== undefined;
  const yesNoOnly = (what: string): string =>
    `${what} the chance of Yes, and with --multiple-choice these items are not all yes/no.`;

  const refusals: [boolean, string][] = [
    [
      isUsed('order'),
      '--order does not combine with --cultures, --group, --multiple-choice, --hierarchical or --dont-know. Leave it out.',
    ],
    [
      data.groups === undefined && cultures > data.respondents.length,
      `--cultures ${cultures} is more than the number of respondents, ${data.respondents.length}. Use fewer.`,
    ],
    [
      hierarchical && UNIT_PARAMETERS.some((part) => isUsed(part) || isSet(priors[part])),
      '--hierarchical learns the priors of ability, bias and difficulty, and so does --covariates. So they cannot also be given (--anchor, --fix-bias, --priors, or a prior flag). Leave out one or the other.',
    ],
    [
      isBeyondYesNo && fixedBaseRate !== null,
      `${yesNoOnly('--base-rate fixes')} Leave it out: each label's base rate is learned.`,
    ],
    [
      isBeyondYesNo && isUsed('keyPriors'),
      `${yesNoOnly("A key's prior in --priors is")} Leave it out, or use --known.`,
    ],
    [
      isBeyondYesNo && isUsed('bias'),
      `${yesNoOnly("--fix-bias, or a respondent's bias in --priors, sets")} Leave it out, or use --model gcm2g, in which everyone guesses evenly.`,
    ],
    [
      labels > 2 &&
        (isLopsided(priors.baseRate) || (GCM_VARIANTS[name].freeBias && isLopsided(priors.bias))),
      `With --multiple-choice and ${labels} labels, a Beta(α, α) prior on bias or the base rate stands for a Dirichlet(α, …, α). Make its two numbers equal.`,
    ],
    ...entriesOf(constraints.known).map(([item, label]): [boolean, string] => [
      !offers(data, item, label),
      `--known gives item ${data.items[item]} the answer ${data.labels[label]}, which is not among its choices. Correct it, or leave the item out of that file.`,
    ]),
  ];
  const refusal = refusals.find(([applies]) => applies);
  if (refusal) throw new InputError(refusal[1]);
}
