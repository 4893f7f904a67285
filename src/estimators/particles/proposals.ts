/** The sampler's proposals, fitted to a whole group of particles or chains at once. */
import type { Moments, Proposals } from '../../engines/engine.js';
import { logit } from '../../math/special.js';
import { isFixed, type UnitPrior } from '../../models/beta-prior.js';
import type { ProposalGroup } from '../../models/model.js';
import { fitProposals, initialProposals } from '../../sampling/tuning.js';

/** One sweep in this many is a random walk. */
export const WALK_PERIOD = 8;

/** By unit, then by dimension. */
export type SidePriors = readonly (readonly UnitPrior[])[];

function groupOf(priors: SidePriors): ProposalGroup {
  return {
    units: priors.length,
    dimensions: priors[0].length,
    roughSpread(unit, dimension) {
      const prior = priors[unit][dimension];
      // The variance of a Beta's logit is the sum of two trigammas.
      const trigamma = (shape: number): number => 1 / shape + 0.5 / shape ** 2;
      return isFixed(prior) ? 0 : Math.sqrt(trigamma(prior.alpha) + trigamma(prior.beta));
    },
  };
}

/** Proposals that are about the priors. */
export function priorProposals(priors: SidePriors): Proposals {
  return pinned(priors, initialProposals(groupOf(priors), 1), true);
}

/** @param draws How many the moments are worth. */
export function refitProposals(
  priors: SidePriors,
  old: Proposals,
  moments: Moments,
  draws: number,
): Proposals {
  const window = { sweeps: draws, superchainSize: 1, moments };
  return pinned(priors, fitProposals(groupOf(priors), old, window), false);
}

/** A fixed coordinate is located at its value, and takes no step. */
function pinned(priors: SidePriors, proposals: Proposals, centres: boolean): Proposals {
  // Copies, because the collector does not count shared memory, and these are made by the thousand.
  const [location, spread, step] = [proposals.location, proposals.spread, proposals.step].map(
    (values) => new Float32Array(values),
  );
  const units = priors.length;
  priors.forEach((own, unit) => {
    own.forEach((prior, dimension) => {
      const slot = dimension * units + unit;
      if (!isFixed(prior)) {
        if (centres) location[slot] = Math.log(prior.alpha / prior.beta);
        return;
      }
      location[slot] = logit(prior);
      // Row 0 of the triangle is entry 0, and row 1 is entries 1 and 2.
      step[slot] = step[2 * dimension * units + unit] = 0;
    });
  });
  return { location, spread, step };
}

/** Adds one unit's proposals after those of `units` others. */
export function withUnit(proposals: Proposals, units: number, unit: Proposals): Proposals {
  const [location, spread, step] = (['location', 'spread', 'step'] as const).map((name) => {
    const joined = new Float32Array(unit[name].length * (units + 1));
    unit[name].forEach((value, entry) => {
      joined.set(proposals[name].subarray(entry * units, (entry + 1) * units), entry * (units + 1));
      joined[entry * (units + 1) + units] = value;
    });
    return joined;
  });
  return { location, spread, step };
}
