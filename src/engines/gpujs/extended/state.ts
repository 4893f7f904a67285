import type { Coordinate, Parameter } from '../../../models/extended/coordinates.js';
import type { ExtendedModel } from '../../../models/extended/model.js';
import type { PortableModel } from '../../threaded-chains.js';
import { Group, type Coordinates } from '../host/group.js';

export type Model = PortableModel<ExtendedModel>;

/** One dimension of a group. Arrays are by slot. */
export interface Axis extends Coordinate {
  readonly group: Group;
  readonly dimension: number;
  readonly current: Coordinates;
  readonly proposed: Coordinates;
  /**
   * `[lane]`: what the population adds to each logit; 0 unless the model is hierarchical. Difficulty
   * has that of ability, negated, since the likelihood sees only their difference.
   */
  readonly locations: Float64Array;
  /**
   * Each slot's lane: `culture × chains + chain` for an ability or a difficulty, and else its chain.
   * Those of abilities follow the memberships.
   */
  readonly lanes: Int32Array;
}

/** The axes that share a scale. There are none if the parameter is fixed. */
export interface Population {
  readonly axes: readonly Axis[];
  /** `[chain]`. */
  readonly scales: Float64Array;
}

/** Whether to read an axis where it stands, or where it is proposed to go. */
export type View = (axis: Axis) => Coordinates;

export const CURRENT: View = (axis) => axis.current;

export function proposing(isProposed: (axis: Axis) => boolean): View {
  return (axis) => (isProposed(axis) ? axis.proposed : axis.current);
}

/** The model's unknowns in a cohort of chains. An item's slot is `[item][culture][chain]`. */
export interface CohortState {
  readonly model: Model;
  readonly chains: number;
  readonly respondents: readonly Group[];
  readonly items: Group;
  readonly axes: readonly Axis[];
  readonly ability: Axis;
  readonly populations: Readonly<Record<Parameter, Population>>;
  /** For each item's slot, a label. */
  readonly keys: Float64Array;
  /** For each respondent's slot, a culture. After a change, call `followMemberships`. */
  readonly memberships: Float64Array;
  /** `[label][chain]`. */
  readonly baseRates: Float64Array;
  /** `[culture][chain]`. */
  readonly shares: Float64Array;
}

export function createState(model: Model, chains: number): CohortState {
  const { data, labels } = model;
  const { cultures, fixedBaseRate } = model.specification;
  const abilityLocations = new Float64Array(cultures * chains);
  const axes: Axis[] = [];

  const createGroup = (coordinates: readonly Coordinate[], units: number): Group => {
    const priors = coordinates.map((coordinate) => coordinate.priors);
    const group = new Group({ units, priors, order: [] }, chains);
    coordinates.forEach((coordinate, dimension) => {
      const part = ({ logits, odds }: Coordinates): Coordinates => ({
        logits: logits.subarray(dimension * group.slots, (dimension + 1) * group.slots),
        odds: odds.subarray(dimension * group.slots, (dimension + 1) * group.slots),
      });
      const isByCulture = ['ability', 'difficulty'].includes(coordinate.parameter);
      const locations = isByCulture ? abilityLocations : new Float64Array(chains);
      axes.push({
        ...coordinate,
        group,
        dimension,
        current: part(group.current),
        proposed: part(group.proposed),
        locations,
        lanes: new Int32Array(group.slots).map((_, slot) => slot % locations.length),
      });
    });
    return group;
  };
  const population = (parameter: Parameter): Population => ({
    axes: axes.filter((axis) => axis.parameter === parameter),
    scales: new Float64Array(chains).fill(1),
  });

  const respondents = model.respondentGroups.map((coordinates) =>
    createGroup(coordinates, data.byRespondent.count),
  );
  const items = createGroup(model.itemGroup, data.byItem.count * cultures);
  const baseRates = new Float64Array(labels * chains).fill(1 / labels);
  if (fixedBaseRate !== null) baseRates.fill(1 - fixedBaseRate).fill(fixedBaseRate, chains);
  return {
    model,
    chains,
    respondents,
    items,
    axes,
    ability: axes[0],
    populations: {
      ability: population('ability'),
      guessRate: population('guessRate'),
      bias: population('bias'),
      difficulty: population('difficulty'),
    },
    keys: new Float64Array(items.slots),
    memberships: new Float64Array(respondents[0].slots),
    baseRates,
    shares: new Float64Array(cultures * chains).fill(1 / cultures),
  };
}

export function followMemberships({ chains, memberships, ability }: CohortState): void {
  for (let first = 0; first < memberships.length; first += chains) {
    for (let chain = 0; chain < chains; chain++)
      ability.lanes[first + chain] = memberships[first + chain] * chains + chain;
  }
}

/** For each of an axis's lanes, how many slots are in it. */
export function countByLane({ lanes, locations }: Axis): Float64Array {
  const counts = new Float64Array(locations.length);
  for (let slot = 0; slot < lanes.length; slot++) counts[lanes[slot]]++;
  return counts;
}

/** For each of an axis's lanes, the total of its slots' values. */
export function sumByLane({ lanes, locations }: Axis, values: Float64Array): Float64Array {
  const sums = new Float64Array(locations.length);
  for (let slot = 0; slot < lanes.length; slot++) sums[lanes[slot]] += values[slot];
  return sums;
}

/** For each of an axis's lanes, its mean logit; 0 if it is empty. */
export function meanByLane(axis: Axis): Float64Array {
  const counts = countByLane(axis);
  return sumByLane(axis, axis.current.logits).map((sum, lane) => sum / Math.max(1, counts[lane]));
}
