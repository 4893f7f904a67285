import type { Responses } from '../../data/responses.js';
import { createExtendedModel, type ExtendedModel } from '../../models/extended/model.js';
import { findPivot } from '../../models/extended/pivot.js';
import type { ExtendedSpecification } from '../../models/extended/specification.js';
import { refuseUnsupported } from '../../models/extended/unsupported.js';
import { UNIT_PARAMETERS } from '../../models/gcm/constraints.js';
import { InputError } from '../../platform/errors.js';
import { steadyBaseRate } from '../../findings/advice.js';
import type { Family, ModelRequest } from './family.js';
import { cultureWarnings, unansweredInGroups } from '../../findings/extended/culture-warnings.js';
import { extendedFindings } from '../../findings/extended/findings.js';
import { largestFirst } from '../../findings/extended/largest-first.js';
import { extensionFlags } from '../../options/extensions.js';

export const EXTENDED_FAMILY: Family<ExtendedModel> = {
  specify(data, request) {
    const specification = specifyExtended(data, request);
    const pivot = findPivot(data, specification, request.seed);
    return { family: 'extended', specification, sampler: 'adaptive', pivot };
  },
  create: (data, { specification, pivot }) =>
    createExtendedModel(data, specification as ExtendedSpecification, pivot),
  arrange: largestFirst,
  findings: extendedFindings,
  warnings: ({ data }, findings, { assessment }) => [
    ...cultureWarnings(findings, assessment.problem === null),
    ...unansweredInGroups(data, findings),
  ],
};

function specifyExtended(
  data: Responses,
  { specification: shared, options }: ModelRequest,
): ExtendedSpecification {
  const { sampler = 'adaptive', hierarchical = false } = options;
  const { multipleChoice = false, groups } = data;
  const prior = UNIT_PARAMETERS.find((parameter) => options[`${parameter}Prior`]);
  if (groups && options.cultures !== undefined)
    throw new InputError(
      '--cultures infers who belongs to which culture, and --group says so. Drop one of them.',
    );
  if (sampler !== 'adaptive')
    throw new InputError(
      `--sampler ${sampler} is for the paper's models, and ${extensionFlags(data, options)[0]} goes beyond them. Drop one of them.`,
    );
  // Between two labels, a half means the same whichever of them is Yes.
  const isEven = data.labels.length === 2 && shared.fixedBaseRate === 0.5;
  if (multipleChoice && shared.fixedBaseRate !== null && !isEven)
    throw new InputError(
      `--base-rate fixes the share of Yes, and --multiple-choice has no Yes. Drop it, or hold the labels' rates equal with ${steadyBaseRate({ data })}.`,
    );
  if (hierarchical && prior)
    throw new InputError(
      `--hierarchical learns the prior that --${prior}-prior gives. Drop one of them.`,
    );

  const cultures = groups?.names.length ?? options.cultures ?? 1;
  const specification = { ...shared, cultures, multipleChoice, hierarchical };
  refuseUnsupported(specification, data);
  return specification;
}
