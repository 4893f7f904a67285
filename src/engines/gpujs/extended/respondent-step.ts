import { exp, log } from '../../../math/fast-math.js';
import { drawDirichlet } from '../../../math/random.js';
import { addDifference } from '../host/cohort.js';
import { takeMoved } from '../host/group.js';
import type { Step } from '../sampler.js';
import type { FramedProposer } from './frames.js';
import type { StepParts } from './parts.js';
import { weighPriors } from './priors.js';
import { countByLane, CURRENT, followMemberships, proposing, type CohortState } from './state.js';

/** The rows' log-likelihoods in each culture, and with the membership summed out. */
interface RowFit {
  readonly byCulture: Float64Array;
  readonly overall: Float64Array;
  /** `[culture][slot]`: the membership's conditional probabilities. */
  readonly chances: Float64Array;
}

/**
 * Proposes each group of the respondents' coordinates in turn, with any latent membership summed
 * out; then draws the memberships and the shares.
 */
export function respondentStep(parts: StepParts, proposers: readonly FramedProposer[]): Step {
  const { state, streams, rows } = parts;
  const isLatent = state.model.pivot !== null;
  const [current, proposed] = [0, 1].map((): RowFit => {
    const byCulture = rows.createTarget();
    const overall = isLatent ? new Float64Array(state.memberships.length) : byCulture;
    return { byCulture, overall, chances: isLatent ? rows.createTarget() : new Float64Array(0) };
  });

  return async ({ passes, recorder, walk, gatherMoments }) => {
    await rows.weigh(passes, CURRENT, current.byCulture);
    if (isLatent) sumOutMemberships(state, current);
    for (const proposer of proposers) {
      const { group } = proposer.axes[0];
      proposer.propose(walk);
      weighPriors(state, proposer.axes);
      await rows.reweigh(
        passes,
        proposing((axis) => axis.group === group),
        proposed.byCulture,
      );
      if (isLatent) sumOutMemberships(state, proposed);
      addDifference(group.logRatios, proposed.overall, current.overall);
      group.decide(streams, recorder.accepted('respondents'));
      for (const part of isLatent ? LATENT_PARTS : (['overall'] as const))
        takeMoved(group.moved, current[part], proposed[part]);
      if (gatherMoments) proposer.gather();
    }
    if (isLatent) {
      streams.drawCategories(current.chances, state.memberships);
      followMemberships(state);
      drawShares(parts);
    }
    rows.pickOwn(current.byCulture, rows.standing);
  };
}

const LATENT_PARTS = ['byCulture', 'overall', 'chances'] as const;

function sumOutMemberships({ chains, shares }: CohortState, fit: RowFit): void {
  const { byCulture, overall, chances } = fit;
  const slots = overall.length;
  for (let first = 0; first < slots; first += chains) {
    for (let chain = 0, slot = first; chain < chains; chain++, slot++) {
      let largest = byCulture[slot];
      for (let at = slot + slots; at < byCulture.length; at += slots)
        largest = Math.max(largest, byCulture[at]);
      let sum = 0;
      for (let at = slot, lane = chain; at < byCulture.length; at += slots, lane += chains)
        sum += chances[at] = shares[lane] * exp(byCulture[at] - largest);
      for (let at = slot; at < byCulture.length; at += slots) chances[at] /= sum;
      overall[slot] = largest + log(sum);
    }
  }
}

function drawShares({ state, streams }: StepParts): void {
  const { chains, shares } = state;
  const sizes = countByLane(state.ability);
  for (let chain = 0; chain < chains; chain++) {
    const shapes: number[] = [];
    for (let lane = chain; lane < shares.length; lane += chains) shapes.push(1 + sizes[lane]);
    drawDirichlet(streams.of(chain), shapes).forEach((share, culture) => {
      shares[culture * chains + chain] = share;
    });
  }
}
