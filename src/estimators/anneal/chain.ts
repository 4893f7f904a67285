/**
 * A Markov chain on p(key, logits | responses)^(1 / T). The key is summed out of that exactly, and
 * the logits move together, by Hamiltonian Monte Carlo.
 */
import { drawNormal, type Random } from '../../math/random.js';
import { step, weightedSquare } from '../../math/vectors.js';
import { Site, type Route, type Terrain } from '../climbing/site.js';

const LEAPS = 5;
const TARGET_ACCEPTANCE = 0.7;

/** How strongly the log of the step's size answers a miss of that target. */
const TUNING_RATE = 0.4;

/** In standard deviations. Leaps of 2 would diverge even on a normal target. */
const LARGEST_STEP = 1;

export class TemperedChain {
  private here: Site;
  private proposal: Site;
  private readonly inverseMass: Float64Array;
  private readonly momentum: Float64Array;
  private stepSize: number;

  constructor(
    point: Float64Array,
    terrain: Terrain,
    private readonly random: Random,
  ) {
    const { length } = point;
    this.here = new Site(point, terrain);
    this.proposal = new Site(new Float64Array(length), terrain);
    this.inverseMass = new Float64Array(length);
    this.momentum = new Float64Array(length);
    this.stepSize = (1 + length) ** -0.25;
  }

  get point(): Float64Array {
    return this.here.point;
  }

  /** Changes the target, and fits the masses to its curvature where the chain stands. */
  *enter(terrain: Terrain): Route<void> {
    this.here.terrain = this.proposal.terrain = terrain;
    yield this.here;
    this.inverseMass.set(this.here.reach);
  }

  /** One trajectory, accepted or rejected by Metropolis's rule. */
  *move(): Route<void> {
    const { here, proposal, inverseMass, momentum, stepSize, random } = this;
    const { temperature } = here.terrain;
    for (let index = 0; index < momentum.length; index++) {
      const isHeld = inverseMass[index] === 0;
      momentum[index] = isHeld
        ? 0
        : drawNormal(random) * Math.sqrt(temperature / inverseMass[index]);
    }
    const energy = (site: Site): number =>
      weightedSquare(momentum, inverseMass) / 2 - site.objective;
    const before = energy(here);

    for (let leap = 0, from = here; leap < LEAPS && from.objective > -Infinity; leap++) {
      step(momentum, momentum, leap === 0 ? stepSize / 2 : stepSize, from.gradient);
      drift(proposal.point, from.point, stepSize, inverseMass, momentum);
      yield proposal;
      from = proposal;
    }
    step(momentum, momentum, stepSize / 2, proposal.gradient);

    const acceptance = Math.min(1, Math.exp((before - energy(proposal)) / temperature));
    if (random() < acceptance) [this.here, this.proposal] = [proposal, here];
    const tuned = stepSize * Math.exp(TUNING_RATE * (acceptance - TARGET_ACCEPTANCE));
    this.stepSize = Math.min(tuned, LARGEST_STEP);
  }
}

function drift(
  to: Float64Array,
  from: Float64Array,
  time: number,
  inverseMass: Float64Array,
  momentum: Float64Array,
): void {
  for (let index = 0; index < to.length; index++)
    to[index] = from[index] + time * inverseMass[index] * momentum[index];
}
