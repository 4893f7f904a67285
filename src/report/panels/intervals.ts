/** Estimates with their intervals: by name where there are few, and by rank where there are many. */
import type { Axis, Layer, Panel, Point, Span } from '../chart.js';
import { COLOURS } from '../colours.js';
import { isolated } from '../../findings/wording/direction.js';
import { sortedBy } from '../../math/sorted-by.js';
import { evenlySpaced } from './distribution.js';

export interface Interval {
  readonly name: string;
  readonly mean: number;
  readonly lower: number | null;
  readonly upper: number | null;
  /** It gets a diamond. */
  readonly isMarked?: boolean;
}

export const UNIT: readonly [number, number] = [0, 1];

/** More named rows than this are too many to take in. */
export const MOST_ROWS = 60;
const MOST_RANKS = 300;
const BAR_WIDTH = 0.76;

export function namedIntervals(intervals: readonly Interval[], x: Axis, rule?: number): Panel {
  const placed = intervals.map((interval, row) => ({ ...interval, place: row }));
  const layers = layersOf(placed, (value, place) => [value, place]);
  if (rule !== undefined)
    layers.unshift({ mark: 'rule', axis: 'x', at: rule, colour: COLOURS.grey });
  return { x, y: { names: intervals.map(({ name }) => name) }, layers };
}

/** @param intervalOf Spares a million rows an interval each, when few are drawn. */
export function rankedIntervals<Row = Interval>(
  rows: readonly Row[],
  y: Axis,
  noun: string,
  intervalOf = (row: Row) => row as Interval,
): Panel {
  const ranked = sortedBy(rows, (row) => intervalOf(row).mean);
  const shown = evenlySpaced([...ranked.keys()], MOST_RANKS).map((rank) => ({
    ...intervalOf(ranked[rank]),
    isMarked: false,
    place: rank + 1,
  }));
  const label = `${noun} by rank${shown.length < ranked.length ? ` (${MOST_RANKS} drawn)` : ''}`;
  const layers = layersOf(shown, (value, place) => [place, value]);
  return { x: { label, ticks: 'whole' }, y, height: 120, layers };
}

/** Along a named row. */
export function bar(row: number, from: number, length: number, tooltip?: string): Span {
  const [top, bottom] = [row - BAR_WIDTH / 2, row + BAR_WIDTH / 2];
  return tooltip ? [from, top, from + length, bottom, tooltip] : [from, top, from + length, bottom];
}

/** A dot for most, and a diamond for those that deserve a second look. */
export function markedPoints<Row extends { readonly isMarked?: boolean }>(
  rows: readonly Row[],
  pointOf: (row: Row) => Point,
): Layer[] {
  const points = (isMarked: boolean): Point[] =>
    rows.filter((row) => (row.isMarked ?? false) === isMarked).map(pointOf);
  return [
    { mark: 'dot', colour: COLOURS.main, points: points(false) },
    { mark: 'diamond', colour: COLOURS.accent, points: points(true) },
  ];
}

function layersOf(
  intervals: readonly (Interval & { readonly place: number })[],
  at: (value: number, place: number) => [number, number],
): Layer[] {
  const spans = intervals.flatMap(({ lower, upper, place }): Span[] =>
    lower === null || upper === null ? [] : [[...at(lower, place), ...at(upper, place)]],
  );
  return [
    { mark: 'segment', colour: COLOURS.tint, spans },
    ...markedPoints(intervals, ({ name, mean, place }) => [
      ...at(mean, place),
      `${isolated(name)}: ${mean.toFixed(2)}`,
    ]),
  ];
}
