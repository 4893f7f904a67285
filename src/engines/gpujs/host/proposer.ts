/** The proposals of docs/sampler.md, and the moments from which warm-up fits them. */
import { triangleSize, type Moments, type Proposals } from '../../engine.js';
import type { Cohort } from './cohort.js';
import { log } from '../../../math/fast-math.js';
import { heightOfNoise, heightOfUniform, noiseDensity, noiseOf } from '../../../math/noise.js';
import type { Group } from './group.js';

/** Units in one frame share its level, gain and stretch. */
export interface Frames {
  readonly count: number;
  readonly ofUnit: Uint16Array;
}

export class AdaptiveProposer {
  /**
   * Each as `[frame][dimension][chain]`. The model may set them before each step, from what the step
   * holds fixed. A gain multiplies `location`, and a stretch multiplies `spread` and `step`.
   */
  readonly levels: Float64Array;
  readonly gains: Float64Array;
  readonly stretches: Float64Array;
  readonly moments: Moments;
  private proposals: Proposals | undefined;
  /** `[dimension][chain]`, for the unit in hand: the new t, and the t of where it stands. */
  private readonly draws: Float64Array;
  private readonly residuals: Float64Array;

  constructor(
    private readonly group: Group,
    private readonly cohort: Cohort,
    private readonly framing: Frames = { count: 1, ofUnit: new Uint16Array(group.units) },
  ) {
    const { dimensions, chains, slots } = group;
    this.levels = new Float64Array(framing.count * dimensions * chains);
    this.gains = this.levels.map(() => 1);
    this.stretches = this.levels.map(() => 1);
    this.draws = new Float64Array(dimensions * chains);
    this.residuals = new Float64Array(dimensions * chains);
    this.moments = {
      sums: new Float32Array(dimensions * slots),
      products: new Float32Array(triangleSize(dimensions) * slots),
    };
  }

  tune(proposals: Proposals): void {
    this.proposals = proposals;
  }

  propose(walk: boolean): void {
    this.group.logRatios.fill(0);
    this.drawLogits(this.tuned(), walk);
    this.group.admit();
  }

  /** Adds each unit's deviation from its proposal's centre to the moments. */
  gather(): void {
    const { units, dimensions, chains, slots, current } = this.group;
    const { levels, gains, stretches, residuals: deviations } = this;
    const { sums, products } = this.moments;
    const { superchains } = this.cohort;
    const { location } = this.tuned();
    for (let unit = 0; unit < units; unit++) {
      for (let row = 0; row < dimensions; row++) {
        if (this.group.isFixed(row, unit)) {
          deviations.fill(0, row * chains, (row + 1) * chains);
          continue;
        }
        const frame = this.frameStart(unit, row);
        for (let chain = 0; chain < chains; chain++) {
          const slot = unit * chains + chain;
          const deviation =
            (current.logits[row * slots + slot] -
              levels[frame + chain] -
              gains[frame + chain] *
                location[(superchains[chain] * dimensions + row) * units + unit]) /
            stretches[frame + chain];
          deviations[row * chains + chain] = deviation;
          sums[row * slots + slot] += deviation;
          for (let column = 0; column <= row; column++) {
            products[(triangleSize(row) + column) * slots + slot] +=
              deviation * deviations[column * chains + chain];
          }
        }
      }
    }
  }

  private frameStart(unit: number, row: number): number {
    return (this.framing.ofUnit[unit] * this.group.dimensions + row) * this.group.chains;
  }

  private tuned(): Proposals {
    if (this.proposals === undefined) throw new Error('Chains must be tuned before they advance.');
    return this.proposals;
  }

  private drawLogits(proposals: Proposals, walk: boolean): void {
    const { group } = this;
    const { units, dimensions, chains } = group;
    for (let unit = 0; unit < units; unit++) {
      let held = 0;
      for (let dimension = 0; dimension < dimensions; dimension++) {
        if (group.isFixed(dimension, unit)) {
          this.hold(unit, dimension);
          held++;
        } else if (walk) this.walk(proposals, unit, dimension);
        else this.jump(proposals, unit, dimension);
      }
      // With nothing to propose, there is no move to count.
      if (held === dimensions) group.logRatios.fill(-Infinity, unit * chains, (unit + 1) * chains);
    }
  }

  /** A fixed coordinate stays where it is, and has no part in the rows after it. */
  private hold(unit: number, row: number): void {
    const { chains, slots, current, proposed } = this.group;
    for (let chain = 0; chain < chains; chain++) {
      const index = row * slots + unit * chains + chain;
      proposed.logits[index] = current.logits[index];
      this.draws[row * chains + chain] = 0;
      this.residuals[row * chains + chain] = 0;
    }
  }

  /** One row of `current + step · t`. */
  private walk({ step }: Proposals, unit: number, row: number): void {
    const { units, dimensions, chains, slots, current, proposed } = this.group;
    const { superchains, streams } = this.cohort;
    const { draws, stretches } = this;
    const frame = this.frameStart(unit, row);
    const matrixSize = triangleSize(dimensions) * units;
    const rowStart = triangleSize(row) * units + unit;
    for (let chain = 0; chain < chains; chain++) {
      const uniform = streams.uniform(chain);
      draws[row * chains + chain] = noiseOf(uniform, heightOfUniform(uniform));

      const index = row * slots + unit * chains + chain;
      const entries = superchains[chain] * matrixSize + rowStart;
      let logit = current.logits[index];
      for (let column = 0; column <= row; column++)
        logit +=
          stretches[frame + chain] *
          step[entries + column * units] *
          draws[column * chains + chain];
      proposed.logits[index] = logit;
    }
  }

  /** One row of `level + location + spread · t`, and its share of the Hastings correction. */
  private jump({ location, spread }: Proposals, unit: number, row: number): void {
    const { units, dimensions, chains, slots, current, proposed, logRatios } = this.group;
    const { superchains, streams } = this.cohort;
    const { draws, residuals, levels, gains, stretches } = this;
    const frame = this.frameStart(unit, row);
    const matrixSize = triangleSize(dimensions) * units;
    const rowStart = triangleSize(row) * units + unit;
    for (let chain = 0; chain < chains; chain++) {
      const slot = unit * chains + chain;
      const entries = superchains[chain] * matrixSize + rowStart;
      const stretch = stretches[frame + chain];
      let logit =
        levels[frame + chain] +
        gains[frame + chain] * location[(superchains[chain] * dimensions + row) * units + unit];
      let unexplained = current.logits[row * slots + slot] - logit;
      for (let column = 0; column < row; column++) {
        const weight = stretch * spread[entries + column * units];
        logit += weight * draws[column * chains + chain];
        unexplained -= weight * residuals[column * chains + chain];
      }

      const scale = stretch * spread[entries + row * units];
      const uniform = streams.uniform(chain);
      const height = heightOfUniform(uniform);
      const draw = noiseOf(uniform, height);
      const residual = unexplained / scale;
      draws[row * chains + chain] = draw;
      residuals[row * chains + chain] = residual;
      proposed.logits[row * slots + slot] = logit + scale * draw;
      logRatios[slot] += log(noiseDensity(heightOfNoise(residual)) / noiseDensity(height));
    }
  }
}
