/**
 * One chain's hierarchical posterior, given the memberships and with the keys summed out, as a function
 * of one vector. That holds each population's scale, locations and standardised units; and then the
 * base rates' logarithms, if they are learned. A scale may be negative, which mirrors its units.
 */
import { exp, log } from '../../../math/fast-math.js';
import { LOGIT_BOUND } from '../../../models/beta-prior.js';
import {
  LOCATION_BOUND,
  LOCATION_PRIOR_SD,
  SCALE_PRIOR_SD,
} from '../../../models/extended/population.js';
import type { CellLayout } from './cells.js';
import type { Target } from './hamiltonian.js';
import { baseRateShapes, leastBaseRate } from './key-priors.js';
import type { StepParts } from './parts.js';
import { followMemberships, type CohortState } from './state.js';
import { SummedLikelihood } from './summed-likelihood.js';

/** Where an axis is in the vector. Its locations come just before its units; difficulty has none. */
interface Place {
  readonly scale: number;
  readonly locations: number;
  readonly units: number;
}

export class SummedPosterior implements Target {
  readonly roughPrecisions: Float64Array;
  readonly lightness: Float64Array;
  private readonly likelihood: SummedLikelihood;
  /** By axis. */
  private readonly places: Place[] = [];
  private readonly firstRate: number;
  private readonly shapes: readonly number[];

  /** @param parts Of one chain, to work in. */
  constructor(
    private readonly parts: StepParts,
    cells: CellLayout,
  ) {
    const { axes, model, keys } = parts.state;
    this.likelihood = new SummedLikelihood(parts, cells);
    this.shapes = model.specification.fixedBaseRate === null ? baseRateShapes(model) : [];

    const precisions: number[] = [];
    axes.forEach(({ parameter, information, locations }, index) => {
      // A bias's axes share a scale.
      const isShared = parameter === axes[index - 1]?.parameter;
      const scale = isShared ? this.places[index - 1].scale : precisions.push(1) - 1;
      const felt = information.reduce((sum, value) => sum + value);
      precisions[scale] += felt;
      const first = precisions.length;
      if (parameter !== 'difficulty') locations.forEach(() => precisions.push(1 + felt));
      this.places.push({ scale, locations: first, units: precisions.length });
      for (const value of information) precisions.push(1 + value);
    });
    this.firstRate = precisions.length;
    for (const shape of this.shapes) precisions.push(shape + keys.length / model.labels);
    this.roughPrecisions = Float64Array.from(precisions);

    // The leapfrog's error grows with the number of coordinates, so the items set its step. The
    // others are few, and can go as fast as they would alone.
    const difficulties = model.freeDifficulty ? keys.length : 0;
    const others = precisions.length - difficulties;
    this.lightness = new Float64Array(precisions.length)
      .fill(Math.sqrt(Math.max(1, difficulties / others)))
      .fill(1, this.firstRate - difficulties, this.firstRate);
  }

  /** Takes up one of a cohort's chains. */
  read(cohort: CohortState, chain: number, position: Float64Array): void {
    const { state } = this.parts;
    const { chains } = cohort;
    state.memberships.forEach(
      (_, row, own) => (own[row] = cohort.memberships[row * chains + chain]),
    );
    followMemberships(state);
    cohort.axes.forEach(({ parameter, locations, current, group }, index) => {
      const place = this.places[index];
      const scale = (position[place.scale] = cohort.populations[parameter].scales[chain]);
      for (let lane = 0; place.locations + lane < place.units; lane++)
        position[place.locations + lane] = locations[lane * chains + chain];
      for (let unit = 0; unit < group.units; unit++)
        position[place.units + unit] = current.logits[unit * chains + chain] / scale;
    });
    for (let label = 0; label < this.shapes.length; label++)
      position[this.firstRate + label] = Math.log(cohort.baseRates[label * chains + chain]);
  }

  write(cohort: CohortState, chain: number, position: Float64Array): void {
    const { chains } = cohort;
    cohort.axes.forEach(({ parameter, locations, current, group }, index) => {
      const place = this.places[index];
      const scale = position[place.scale];
      const { logits, odds } = current;
      cohort.populations[parameter].scales[chain] = Math.abs(scale);
      for (let lane = 0; place.locations + lane < place.units; lane++)
        locations[lane * chains + chain] = position[place.locations + lane];
      for (let at = place.units, slot = chain; slot < group.slots; at++, slot += chains)
        odds[slot] = exp((logits[slot] = scale * position[at]));
    });
    const weights = position.slice(this.firstRate).map(Math.exp);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    weights.forEach((weight, label) => (cohort.baseRates[label * chains + chain] = weight / total));
  }

  weigh(position: Float64Array, slopes: Float64Array, wantsValue: boolean): number {
    this.write(this.parts.state, 0, position);
    const value =
      this.likelihood.weigh(wantsValue) +
      this.weighPopulations(position, slopes) +
      this.weighBaseRates(slopes.subarray(this.firstRate));
    return wantsValue && !this.isInBounds() ? -Infinity : value;
  }

  /** Sets their slopes. @returns Their log prior. */
  private weighPopulations(position: Float64Array, slopes: Float64Array): number {
    let value = 0;
    const startNormal = (at: number, spread: number): void => {
      slopes[at] = -position[at] / spread ** 2;
      value += 0.5 * slopes[at] * position[at];
    };
    this.parts.state.axes.forEach((axis, index) => {
      const place = this.places[index];
      const scale = position[place.scale];
      const ofLogits = this.likelihood.slopesOf(axis);
      if (place.scale !== this.places[index - 1]?.scale) startNormal(place.scale, SCALE_PRIOR_SD);
      for (let at = place.locations; at < place.units; at++) startNormal(at, LOCATION_PRIOR_SD);
      if (place.locations < place.units) {
        for (let unit = 0; unit < ofLogits.length; unit++)
          slopes[place.locations + axis.lanes[unit]] += ofLogits[unit];
      }

      let [ofScale, squares] = [0, 0];
      for (let unit = 0, at = place.units; unit < ofLogits.length; unit++, at++) {
        slopes[at] = scale * ofLogits[unit] - position[at];
        ofScale += position[at] * ofLogits[unit];
        squares += position[at] * position[at];
      }
      slopes[place.scale] += ofScale;
      value -= squares / 2;
    });
    return value;
  }

  /** Sets their slopes. @returns Their log prior, and the log chance of any known answers. */
  private weighBaseRates(slopes: Float64Array): number {
    const { state, keyPriors } = this.parts;
    const { baseRates, model, shares } = state;
    if (slopes.length === 0) return 0;
    const shape = this.shapes.reduce((sum, own) => sum + own);
    let value = 0;
    this.shapes.forEach((own, label) => {
      slopes[label] = own - shape * baseRates[label];
      value += own * log(baseRates[label]);
    });
    keyPriors.sorted.kinds.forEach(({ offered, own, drawsPerItem }, kind) => {
      const drawsOf = (label: number): number =>
        (this.likelihood.keyCounts[kind * model.labels + label] * drawsPerItem) / shares.length;
      const draws = offered.reduce((sum, label) => sum + drawsOf(label), 0);
      const total = keyPriors.offeredRate(offered, 0);
      for (const label of offered) {
        slopes[label] += drawsOf(label) - (draws * baseRates[label]) / total;
        if (own) value += drawsOf(label) * log(baseRates[label] / total);
      }
    });
    return value;
  }

  private isInBounds(): boolean {
    const { axes, baseRates, model } = this.parts.state;
    const isWithin = (values: Float64Array, bound: number): boolean =>
      values.every((value) => Math.abs(value) <= bound);
    return (
      axes.every(
        ({ current, locations }) =>
          isWithin(current.logits, LOGIT_BOUND) && isWithin(locations, LOCATION_BOUND),
      ) &&
      (this.shapes.length === 0 || Math.min(...baseRates) >= leastBaseRate(model))
    );
  }
}
