/** Hamiltonian Monte Carlo (Neal 2011), in which each chain tunes its own masses and step size. */
import { drawNormal, type Random } from '../../../math/random.js';

export interface Target {
  /** One for each coordinate, to begin with. */
  readonly roughPrecisions: Float64Array;
  /** A coordinate's mass is its precision over this. */
  readonly lightness: Float64Array;
  /** Writes the log density's slopes. @returns The log density, if it is wanted. */
  weigh(position: Float64Array, slopes: Float64Array, wantsValue: boolean): number;
}

/** In d dimensions a leap can be about d^(−1/4), so this many times d^(1/4) go a fixed way. */
const LENGTH = 4;

/**
 * A chain's trajectories take this many to reach full length. From far up a slope, a long one gains the
 * speed to overshoot, and can land in another mode.
 */
const GROWING_TRAJECTORIES = 50;

const ACCEPTANCE = 0.75;

/** How much one trajectory of warm-up counts in the step size's logarithm, and in the precisions. */
const GAIN = { step: 0.15, precision: 0.1 };

export class Hamiltonian {
  /** `[chain]`. */
  private readonly trajectories: Float64Array;
  private readonly stepSizes: Float64Array;
  /** `[coordinate][chain]`: mean squared slopes, which are the conditional precisions. */
  private readonly precisions: Float64Array;
  private readonly slopes: Float64Array;
  private readonly velocities: Float64Array;
  private readonly inverseMasses: Float64Array;
  private readonly squaredSlopes: Float64Array;

  constructor(
    private readonly target: Target,
    private readonly chains: number,
  ) {
    const { length } = target.roughPrecisions;
    this.trajectories = new Float64Array(chains);
    this.stepSizes = new Float64Array(chains).fill(length ** -0.25);
    this.precisions = new Float64Array(length * chains).map(
      (_, slot) => target.roughPrecisions[Math.floor(slot / chains)],
    );
    this.slopes = new Float64Array(length);
    this.velocities = new Float64Array(length);
    this.inverseMasses = new Float64Array(length);
    this.squaredSlopes = new Float64Array(length);
  }

  /** All that carries over from one trajectory to the next. */
  get state(): Float64Array[] {
    return [this.trajectories, this.stepSizes, this.precisions];
  }

  /** Moves `position` to a trajectory's end. @returns Whether that is accepted. */
  travel(chain: number, random: Random, position: Float64Array, isTuning: boolean): boolean {
    const { target, slopes, velocities, inverseMasses } = this;
    for (let at = 0; at < position.length; at++) {
      inverseMasses[at] = target.lightness[at] / this.precisions[at * this.chains + chain];
      velocities[at] = Math.sqrt(inverseMasses[at]) * drawNormal(random);
    }
    this.squaredSlopes.fill(0);
    const growth = Math.min(1, ++this.trajectories[chain] / GROWING_TRAJECTORIES);
    const leaps = Math.ceil(growth * LENGTH * position.length ** 0.25);
    // Varied, so that no coordinate keeps coming full circle, and a steep place can be left.
    const step = this.stepSizes[chain] * (2 / 3) * (1 + random());

    const before = target.weigh(position, slopes, true) - this.kineticEnergy();
    let value = 0;
    for (let leap = 1; leap <= leaps; leap++) {
      this.leap(position, leap === 1 ? step / 2 : step, step);
      value = target.weigh(position, slopes, leap === leaps);
    }
    this.leap(position, step / 2, 0);
    // A trajectory that has flown off ends in NaN.
    const chance = Math.min(1, Math.exp(value - this.kineticEnergy() - before)) || 0;
    if (isTuning) this.tune(chain, chance, leaps);
    return random() < chance;
  }

  private leap(position: Float64Array, kick: number, drift: number): void {
    const { slopes, velocities, inverseMasses, squaredSlopes } = this;
    for (let at = 0; at < position.length; at++) {
      velocities[at] += kick * inverseMasses[at] * slopes[at];
      position[at] += drift * velocities[at];
      squaredSlopes[at] += slopes[at] * slopes[at];
    }
  }

  private kineticEnergy(): number {
    const { velocities, inverseMasses } = this;
    let sum = 0;
    for (let at = 0; at < velocities.length; at++) sum += velocities[at] ** 2 / inverseMasses[at];
    return sum / 2;
  }

  /** Slopes count by the trajectory's chance, since those of one that went astray are not typical. */
  private tune(chain: number, chance: number, leaps: number): void {
    const { precisions, squaredSlopes, chains } = this;
    this.stepSizes[chain] *= Math.exp(GAIN.step * (chance - ACCEPTANCE));
    if (chance === 0) return;
    for (let at = 0, slot = chain; slot < precisions.length; at++, slot += chains) {
      const seen = Math.max(1, squaredSlopes[at] / (leaps + 1));
      precisions[slot] += GAIN.precision * chance * (seen - precisions[slot]);
    }
  }
}
