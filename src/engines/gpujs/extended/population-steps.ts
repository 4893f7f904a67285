/**
 * The hierarchical model's locations and scales. Each moves twice. With the units' logits held
 * (centred), it mixes where the responses pin them down. With the units carried along (non-centred),
 * it mixes where they do not.
 */
import { exp } from '../../../math/fast-math.js';
import { drawLogGamma, drawNormal } from '../../../math/random.js';
import {
  LOCATION_BOUND,
  LOCATION_PRIOR_SD,
  SCALE_PRIOR_SD,
} from '../../../models/extended/population.js';
import type { Step } from '../sampler.js';
import { drawStep, proposeShift, type JointMove } from './joint-move.js';
import type { StepParts } from './parts.js';
import { countByLane, sumByLane, type Axis, type Population } from './state.js';

const LOCATION_PRECISION = LOCATION_PRIOR_SD ** -2;
const SCALE_PRECISION = SCALE_PRIOR_SD ** -2;

/**
 * They wait while the base rate is held. Otherwise they adapt to a rate that may be far off, by making
 * the surplus keys' items too hard for anyone, and the way back takes thousands of sweeps.
 */
export function populationSteps(parts: StepParts, move: JointMove): Step[] {
  return eachPopulationsSteps(parts, move).map(
    (step) => (turn) => (turn.holdPopulation ? undefined : step(turn)),
  );
}

function eachPopulationsSteps(parts: StepParts, move: JointMove): Step[] {
  return Object.values(parts.state.populations).flatMap((population) => {
    const { axes } = population;
    if (axes.length === 0) return [];
    const steps = [
      ...axes.map((axis) => slideLocation(parts, move, axis, population)),
      drawScale(parts, population),
      carryScale(parts, move, population),
    ];
    return axes[0].parameter === 'difficulty'
      ? steps
      : [...steps, carryLocations(parts, move, axes)];
  });
}

/**
 * Draws a location from its normal conditional, along the line that the likelihood cannot see:
 * the units' distances from it make up for the change. For difficulty, this is the shift move.
 */
function slideLocation(
  parts: StepParts,
  move: JointMove,
  axis: Axis,
  { scales }: Population,
): Step {
  const { chains } = parts.state;
  const { locations } = axis;
  const sign = axis.parameter === 'difficulty' ? 1 : -1;
  return async () => {
    const counts = countByLane(axis);
    const changes = sumByLane(axis, axis.current.logits).map((sum, lane) => {
      const unitPrecision = scales[lane % chains] ** -2;
      const precision = LOCATION_PRECISION + counts[lane] * unitPrecision;
      const mean = -(LOCATION_PRECISION * locations[lane] + sign * sum * unitPrecision) / precision;
      return mean + drawNormal(parts.streams.of(lane % chains)) / Math.sqrt(precision);
    });
    proposeShift(
      axis,
      changes.map((change) => sign * change),
    );
    const logRatios = changes.map((change, lane) =>
      Math.abs(locations[lane] + change) <= LOCATION_BOUND ? 0 : -Infinity,
    );
    const moved = await move.decide([axis], logRatios, null);
    moved.forEach((isMoved, lane) => (locations[lane] += isMoved * changes[lane]));
  };
}

/** A random walk of the locations, which takes the units with them. */
function carryLocations(parts: StepParts, move: JointMove, axes: readonly Axis[]): Step {
  const { chains } = parts.state;
  const information = axes.map((axis) => informationBySlot(axis));
  return async ({ passes }) => {
    const before = axes.map(({ locations }) => locations.slice());
    const logRatios = new Float64Array(before[0].length);
    axes.forEach((axis, index) => {
      sumByLane(axis, information[index]).forEach((felt, lane) => {
        const precision = axes.length * (felt + LOCATION_PRECISION);
        const from = axis.locations[lane];
        const to = from + drawStep(parts.streams.of(lane % chains), precision);
        if (Math.abs(to) <= LOCATION_BOUND) axis.locations[lane] = to;
        else logRatios[lane] = -Infinity;
        logRatios[lane] += 0.5 * LOCATION_PRECISION * (from * from - to * to);
      });
    });
    const moved = await move.decide([], logRatios, passes);
    axes.forEach(({ locations }, index) => {
      locations.set(locations.map((to, lane) => (moved[lane] ? to : before[index][lane])));
    });
  };
}

/** Proposes from the scale's conditional under the prior 1 / σ, and corrects for the half-normal. */
function drawScale({ streams }: StepParts, { axes, scales }: Population): Step {
  const count = axes.length * axes[0].group.units;
  return () => {
    sumOfSquares(axes, scales.length).forEach((squares, chain) => {
      const from = scales[chain];
      const to = Math.sqrt(squares / 2 / Math.exp(drawLogGamma(streams.of(chain), count / 2)));
      if (streams.uniform(chain) < (to / from) * Math.exp(scalePriorLogRatio(from, to)))
        scales[chain] = to;
    });
  };
}

/** A random walk of the scale, reflected at 0, which stretches the units' distances with it. */
function carryScale({ streams }: StepParts, move: JointMove, { axes, scales }: Population): Step {
  return async ({ passes }) => {
    const proposed = sumOfSquares(axes, scales.length, 'by information').map((felt, chain) => {
      const precision = felt / scales[chain] ** 2 + SCALE_PRECISION;
      return Math.abs(scales[chain] + drawStep(streams.of(chain), precision));
    });
    const factors = proposed.map((to, chain) => to / scales[chain]);
    for (const axis of axes) proposeStretch(axis, factors);
    const logRatios = proposed.map((to, chain) => scalePriorLogRatio(scales[chain], to));
    const moved = await move.decide(axes, logRatios, passes);
    scales.set(scales.map((from, chain) => (moved[chain] ? proposed[chain] : from)));
  };
}

function scalePriorLogRatio(from: number, to: number): number {
  return 0.5 * SCALE_PRECISION * (from * from - to * to);
}

function proposeStretch({ current, proposed }: Axis, factors: Float64Array): void {
  const chains = factors.length;
  for (let first = 0; first < current.logits.length; first += chains) {
    for (let chain = 0, slot = first; chain < chains; chain++, slot++) {
      proposed.logits[slot] = factors[chain] * current.logits[slot];
      proposed.odds[slot] = exp(proposed.logits[slot]);
    }
  }
}

/** For each chain, of the axes' logits. */
export function sumOfSquares(
  axes: readonly Axis[],
  chains: number,
  weighing?: 'by information',
): Float64Array {
  const sums = new Float64Array(chains);
  for (const { information, current } of axes) {
    for (let unit = 0, slot = 0; unit < information.length; unit++) {
      const weight = weighing ? information[unit] : 1;
      for (let chain = 0; chain < chains; chain++, slot++)
        sums[chain] += weight * current.logits[slot] * current.logits[slot];
    }
  }
  return sums;
}

function informationBySlot({ group, information }: Axis): Float64Array {
  return new Float64Array(group.slots).map(
    (_, slot) => information[Math.floor(slot / group.chains)],
  );
}
