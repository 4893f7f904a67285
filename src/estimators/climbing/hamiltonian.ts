/** A Markov chain on exp(objective / T), whose coordinates move together by Hamiltonian Monte Carlo. */
import { drawNormal, type Random } from '../../math/random.js';
import { step, weightedSquare } from '../../math/vectors.js';
import { Site, type Conditions, type Surface } from '../objective/surface.js';

const TARGET_ACCEPTANCE = 0.8;

/** How strongly the log of the step's size answers a miss of that target. It halves in so many moves. */
const TUNING_RATE = 0.4;
const TUNING_MOVES = 10;

/** In standard deviations. Leapfrog steps of 2 would diverge even on a normal target. */
const LARGEST_STEP = 1;

export class HamiltonianChain {
  here: Site;
  private proposal: Site;
  private readonly inverseMass: Float64Array;
  private readonly momentum: Float64Array;
  private stepSize: number;
  private moves = 0;

  constructor(
    private readonly surface: Surface,
    point: Float64Array,
    private conditions: Conditions,
    private readonly random: Random,
  ) {
    const { length } = point;
    this.here = new Site(point);
    this.proposal = new Site(new Float64Array(length));
    this.inverseMass = new Float64Array(length);
    this.momentum = new Float64Array(length);
    this.stepSize = (1 + length) ** -0.25;
    this.enter(conditions);
  }

  /** Changes the target, and fits the masses to its curvature where the chain stands. */
  enter(conditions: Conditions): void {
    this.conditions = conditions;
    this.inverseMass.set(this.surface.evaluate(this.here, conditions).reach);
    this.moves = 0;
  }

  /** One trajectory, accepted or rejected by Metropolis's rule. */
  move(leapfrogSteps: number): void {
    const { here, proposal, inverseMass, momentum, conditions, random } = this;
    const { temperature } = conditions;
    // A trajectory of one fixed length can come back to where it began.
    const time = this.stepSize * (0.8 + 0.4 * random());
    for (let index = 0; index < momentum.length; index++) {
      const isHeld = inverseMass[index] === 0;
      momentum[index] = isHeld
        ? 0
        : drawNormal(random) * Math.sqrt(temperature / inverseMass[index]);
    }
    const energy = (site: Site): number =>
      weightedSquare(momentum, inverseMass) / 2 - site.objective;
    const before = energy(here);

    for (let taken = 0, from = here; taken < leapfrogSteps && from.objective > -Infinity; taken++) {
      step(momentum, momentum, taken === 0 ? time / 2 : time, from.gradient);
      drift(proposal.point, from.point, time, inverseMass, momentum);
      from = this.surface.evaluate(proposal, conditions);
    }
    step(momentum, momentum, time / 2, proposal.gradient);

    const acceptance = Math.min(1, Math.exp((before - energy(proposal)) / temperature)) || 0;
    if (random() < acceptance) [this.here, this.proposal] = [proposal, here];
    const rate = TUNING_RATE / (1 + this.moves++ / TUNING_MOVES);
    const tuned = this.stepSize * Math.exp(rate * (acceptance - TARGET_ACCEPTANCE));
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
