/** What a factor model takes from its responses before it is stated: their scales, and what holds the factors still. */
import type { Responses } from '../../data/responses.js';
import { dot, removeAlong } from '../../math/vectors.js';

export const ROTATIONS = ['varimax', 'oblimin'] as const;

export type Rotation = (typeof ROTATIONS)[number];

/** `[factor][item]` */
export type ByFactor = readonly (readonly number[])[];

export interface FactorSpecification {
  readonly factors: readonly string[];
  /** The factors are then correlated. */
  readonly isConfirmatory: boolean;
  /** 0 for a slope that is sampled at 0, and else 1. */
  readonly isFree: ByFactor;
  /** A factor takes the sign at which its slopes agree with these. */
  readonly markers: ByFactor;
  /** Of two exploratory factors or more. */
  readonly rotation?: Rotation;
  /** Rotated loadings, whose order and signs each draw takes. */
  readonly pivot?: ByFactor;
  /** By item. They make the priors the same in any unit. */
  readonly centres: readonly number[];
  readonly scales: readonly number[];
}

/** An item with no spread to measure takes a scale of 1. */
export function scalesOf({
  items,
  byItem,
}: Responses): Pick<FactorSpecification, 'centres' | 'scales'> {
  const { starts, numbers = new Float64Array() } = byItem;
  const columns = items.map((_, item) => numbers.subarray(starts[item], starts[item + 1]));
  const mean = (values: Float64Array): number =>
    values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);
  const centres = columns.map(mean);
  const scales = columns.map(
    (own, item) => Math.sqrt(mean(own.map((each) => (each - centres[item]) ** 2))) || 1,
  );
  return { centres, scales };
}

/**
 * For chains, from rough loadings. Each exploratory factor gets an anchor: an item that loads on no later
 * factor. That keeps the chains from turning, and loses no model.
 */
export function steadied(spec: FactorSpecification, pivot: ByFactor): FactorSpecification {
  if (!spec.rotation) return { ...spec, markers: pivot };
  const anchors = mostDistinct(
    pivot[0].map((_, item) => Float64Array.from(pivot, (own) => own[item])),
  );
  const byItem = (test: (item: number) => boolean): number[] =>
    pivot[0].map((_, item) => Number(test(item)));
  return {
    ...spec,
    pivot,
    isFree: anchors.map((_, at) => byItem((item) => !anchors.slice(0, at).includes(item))),
    markers: anchors.map((anchor) => byItem((item) => item === anchor)),
  };
}

/** The longest row, and then each time the longest across those already taken. */
function mostDistinct(rows: readonly Float64Array[]): number[] {
  const taken: number[] = [];
  while (taken.length < rows[0].length) {
    const sizes = rows.map((row, at) => (taken.includes(at) ? -1 : dot(row, row)));
    const longest = sizes.indexOf(sizes.reduce((most, size) => Math.max(most, size)));
    const direction = rows[longest].slice();
    for (const row of rows) removeAlong(row, direction);
    taken.push(longest);
  }
  return taken;
}

/** Items that are new to a fit load on every factor, and bring their own scales. */
export function forItemsOf(data: Responses, spec: FactorSpecification): FactorSpecification {
  const { length } = spec.centres;
  if (length === data.items.length) return spec;
  const { centres, scales } = scalesOf(data);
  const padded = (rows: ByFactor, value: number): ByFactor =>
    rows.map((row) => centres.map((_, item) => row.at(item) ?? value));
  return {
    ...spec,
    isFree: padded(spec.isFree, 1),
    markers: padded(spec.markers, 0),
    centres: spec.centres.concat(centres.slice(length)),
    scales: spec.scales.concat(scales.slice(length)),
  };
}
