/** The specification, spelt out for every respondent and item. All cohorts share it. */
import type { BetaPrior } from '../../../models/beta-prior.js';
import {
  constraintsOf,
  entriesOf,
  ownKeyLogOdds,
  unitPriors,
} from '../../../models/gcm/constraints.js';
import type { PortableModel } from '../../threaded-chains.js';
import type { GroupPrior } from '../host/group.js';

/** Log odds that no responses can outweigh. Unlike infinities, they can be subtracted. */
const CERTAIN = 1e30;

export interface SweepPriors {
  readonly respondents: GroupPrior;
  readonly items: GroupPrior;
  /** For each item, its key's prior log odds; `null` where they are the base rate's. */
  readonly keyLogOdds: readonly (number | null)[];
  /** The items whose keys are no draws at the base rate, and so say nothing of it. */
  readonly apartFromBaseRate: readonly number[];
  readonly baseRate: BetaPrior;
}

export function sweepPriors(model: PortableModel): SweepPriors {
  const { data, specification, freeBias, freeDifficulty } = model;
  const constraints = constraintsOf(specification);
  const [respondents, items] = [data.byRespondent.count, data.byItem.count];
  const ability = unitPriors(specification, 'ability', respondents);
  return {
    respondents: {
      units: respondents,
      priors: freeBias ? [ability, unitPriors(specification, 'bias', respondents)] : [ability],
      order: constraints.order,
    },
    items: {
      units: items,
      priors: freeDifficulty ? [unitPriors(specification, 'difficulty', items)] : [],
      order: [],
    },
    keyLogOdds: Array.from({ length: items }, (_, item) => {
      const own = ownKeyLogOdds(constraints, item);
      return own === null ? null : Math.max(-CERTAIN, Math.min(CERTAIN, own));
    }),
    apartFromBaseRate: entriesOf(constraints.keyPriors).map(([item]) => item),
    baseRate: specification.priors.baseRate,
  };
}
