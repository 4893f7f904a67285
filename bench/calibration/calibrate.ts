/**
 * Simulation-based calibration. A replicate draws parameters from the priors and responses from
 * them. Those parameters are then one draw from the posterior, so if the sampler is right, their
 * rank among its independent draws is uniform. See docs/reference/validation.md.
 */
import type { Engine } from '../../src/engines/engine.js';
import { randomStream } from '../../src/math/random.js';
import type { BetaPrior } from '../../src/models/beta-prior.js';
import { createGcmModel } from '../../src/models/gcm/model.js';
import { GCM_VARIANTS, type GcmName, type GcmPriors } from '../../src/models/gcm/specification.js';
import type { ChainLayout } from '../../src/sampling/sampler.js';
import { drawResponses, drawState } from '../oracle/gcm.js';
import { sampleOn } from '../support/sample-on.js';
import { Ranks, type Finding } from './findings.js';
import { packResponses, unpackStates } from './packing.js';
import { quantitiesOf } from './quantities.js';

export interface Cell {
  readonly model: GcmName;
  /** The chance that a response is observed. */
  readonly density: number;
  readonly baseRate: 'fixed' | 'learned';
  readonly items?: number;
}

export interface Design extends ChainLayout {
  readonly replicates: number;
  readonly warmup: number;
  /** Sweeps with frozen proposals, after which each chain gives its one draw. */
  readonly sweeps: number;
}

/** Small, so that priors matter and chains soon forget their starts. */
const RESPONDENTS = 5;
const ITEMS = 8;

/** Lopsided and all different, so that no mix-up cancels. */
export const PRIORS: GcmPriors = {
  ability: { alpha: 2, beta: 1.5 },
  bias: { alpha: 1.5, beta: 2 },
  difficulty: { alpha: 1.5, beta: 2.5 },
  baseRate: { alpha: 2, beta: 3 },
};
const FIXED_BASE_RATE = 0.35;

const MOST_REPLICATES_PER_JOB = 250;

/**
 * The Jacobian of a logit is p(1 − p), so a sampler without it is exactly the real one under
 * Beta(α − 1, β − 1). The base rate has a conjugate draw, with no Jacobian to lose.
 */
export function withoutJacobian({ ability, bias, difficulty, baseRate }: GcmPriors): GcmPriors {
  const flatter = ({ alpha, beta }: BetaPrior): BetaPrior => ({ alpha: alpha - 1, beta: beta - 1 });
  return {
    ability: flatter(ability),
    bias: flatter(bias),
    difficulty: flatter(difficulty),
    baseRate,
  };
}

/** Every model, with and without missing responses. */
export function cellsWith(baseRate: Cell['baseRate']): Cell[] {
  const models = Object.keys(GCM_VARIANTS) as GcmName[];
  return models.flatMap((model) => [1, 0.6].map((density) => ({ model, density, baseRate })));
}

/** Its respondents are busy enough for the steps of sparse data. */
export function sparseCell(baseRate: Cell['baseRate']): Cell {
  return { model: 'gcm3', density: 0.7, baseRate, items: 80 };
}

/** @param samplerPriors What the sampler is told. Any but the default make it wrong. */
export async function calibrate(
  engine: Engine,
  cell: Cell,
  { replicates, sweeps, ...run }: Design,
  samplerPriors = PRIORS,
): Promise<Finding[]> {
  const fixedBaseRate = cell.baseRate === 'fixed' ? FIXED_BASE_RATE : null;
  const specification = { name: cell.model, priors: PRIORS, fixedBaseRate };
  const quantities = quantitiesOf(specification);
  const ranks = new Ranks();

  // Data sets in one job have independent posteriors, unless they share a learned base rate.
  const perJob = fixedBaseRate === null ? 1 : MOST_REPLICATES_PER_JOB;
  for (let first = 0; first < replicates; first += perJob) {
    const seed = [engine.name, cell.model, cell.density, cell.baseRate, first].join(' ');
    const random = randomStream(seed, 'calibration');
    const truths = Array.from({ length: Math.min(perJob, replicates - first) }, () =>
      drawState(specification, RESPONDENTS, cell.items ?? ITEMS, random),
    );
    const parts = truths.map((truth) => drawResponses(truth, cell.density, random));

    const model = createGcmModel(packResponses(parts), { ...specification, priors: samplerPriors });
    const sample = await sampleOn(engine, model, { ...run, seed, draws: 1, thin: sweeps });

    unpackStates(model, sample.blocks[0], parts.length).forEach((draws, part) => {
      for (const [quantity, valueOf] of quantities) {
        const values = [truths[part], ...draws].map((state) =>
          valueOf(state, parts[part], first + part),
        );
        ranks.add(quantity, values, random);
      }
    });
  }
  return ranks.findings();
}
