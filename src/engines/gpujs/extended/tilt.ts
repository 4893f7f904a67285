/**
 * The tilt of docs/sampler.md, for two labels: Yes items get harder, No items easier, and biases make
 * up for it. The respondents take a leapfrog step, which keeps volume and is undone by its negative.
 */
import { exp } from '../../../math/fast-math.js';
import { isFixed, logitInformation } from '../../../models/beta-prior.js';
import type { Step } from '../sampler.js';
import { drawStep, type JointMove } from './joint-move.js';
import type { StepParts } from './parts.js';
import { weighJointPriors } from './priors.js';
import type { Axis, CohortState } from './state.js';

/** Roughly what a response tells about the size of a tilt, which it hardly feels. */
const INFORMATION_PER_RESPONSE = 0.01;

export function canTilt({ model, axes }: CohortState): boolean {
  const isAnyFixed = axes.some(({ priors }) => priors.some(isFixed));
  return model.labels === 2 && model.freeBias && model.freeDifficulty && !isAnyFixed;
}

export function tiltStep(parts: StepParts, move: JointMove): Step {
  const { state, streams } = parts;
  const { model, ability, populations } = state;
  const [[bias], [difficulty]] = [populations.bias.axes, populations.difficulty.axes];
  const axes = [ability, bias, difficulty];
  const [ofBiases, ofDifficulties] = [bias, difficulty].map((axis) =>
    priorInformation(state, axis),
  );

  return async ({ passes }) => {
    const sizes = populations.bias.scales.map((_, chain) => {
      const felt = INFORMATION_PER_RESPONSE * model.data.count;
      return drawStep(streams.of(chain), felt + ofBiases(chain) + ofDifficulties(chain));
    });
    tiltItems(state, difficulty, sizes);
    tiltRespondents(ability, bias, sizes);
    const logRatios = new Float64Array(sizes.length);
    weighJointPriors(state, axes, logRatios);
    await move.decide(axes, logRatios, passes);
  };
}

/** What all of an axis's priors together know of a step of 1 in each logit. */
function priorInformation(
  state: CohortState,
  { parameter, priors }: Axis,
): (chain: number) => number {
  const { scales } = state.populations[parameter];
  if (state.model.specification.hierarchical) return (chain) => priors.length / scales[chain] ** 2;
  const total = priors.reduce<number>(
    (sum, prior) => sum + (isFixed(prior) ? 0 : logitInformation(prior)),
    0,
  );
  return () => total;
}

function tiltItems({ keys }: CohortState, { current, proposed }: Axis, sizes: Float64Array): void {
  const chains = sizes.length;
  // By key, and then by chain.
  const changes = Float64Array.of(...sizes.map((size) => -size), ...sizes);
  const factors = changes.map(exp);
  for (let first = 0; first < keys.length; first += chains) {
    for (let chain = 0, slot = first; chain < chains; chain++, slot++) {
      const at = (keys[slot] | 0) * chains + chain;
      proposed.logits[slot] = current.logits[slot] + changes[at];
      proposed.odds[slot] = current.odds[slot] * factors[at];
    }
  }
}

function tiltRespondents(ability: Axis, bias: Axis, sizes: Float64Array): void {
  const chanceAt = ({ lanes, locations }: Axis, slot: number, logit: number): number =>
    1 / (1 + exp(-logit - locations[lanes[slot]]));
  for (let slot = 0; slot < bias.lanes.length; slot++) {
    const size = sizes[bias.lanes[slot]];
    const oldBias = bias.current.logits[slot];
    const halfway = ability.current.logits[slot] + size * (0.5 - chanceAt(bias, slot, oldBias));
    const newBias = oldBias + 2 * size * chanceAt(ability, slot, halfway);
    const newAbility = halfway + size * (0.5 - chanceAt(bias, slot, newBias));
    bias.proposed.logits[slot] = newBias;
    bias.proposed.odds[slot] = exp(newBias);
    ability.proposed.logits[slot] = newAbility;
    ability.proposed.odds[slot] = exp(newAbility);
  }
}
