/** Estimates with their intervals: by name where there are few, and by rank where there are many. */
import type { Axis, Layer, Panel, Point, Span } from '../chart.js';
import { COLOURS } from '../colours.js';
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

/** More rows than this would not fit a page. */
export const MOST_ROWS = 60;
const MOST_RANKS = 300;

export function namedIntervals(intervals: readonly Interval[], x: Axis, rule?: number): Panel {
  const placed = intervals.map((interval, row) => ({ ...interval, place: row }));
  const layers = layersOf(placed, (value, place) => [value, place]);
  if (rule !== undefined)
    layers.unshift({ mark: 'rule', axis: 'x', at: rule, colour: COLOURS.grey });
  return { x, y: { names: intervals.map(({ name }) => name) }, layers };
}

export function rankedIntervals(intervals: readonly Interval[], y: Axis, noun: string): Panel {
  const ranked = intervals
    .toSorted((first, second) => first.mean - second.mean)
    .map((interval, rank) => ({ ...interval, isMarked: false, place: rank + 1 }));
  const shown = evenlySpaced(ranked, MOST_RANKS);
  const label = `${noun} by rank${shown.length < ranked.length ? ` (${MOST_RANKS} drawn)` : ''}`;
  const layers = layersOf(shown, (value, place) => [place, value]);
  return { x: { label, ticks: 'whole' }, y, height: 120, layers };
}

/** A long list as two, to stand side by side. */
export function halves<Row>(rows: readonly Row[]): (readonly Row[])[] {
  const middle = Math.ceil(rows.length / 2);
  return rows.length > MOST_ROWS / 3 ? [rows.slice(0, middle), rows.slice(middle)] : [rows];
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
      `${name}: ${mean.toFixed(2)}`,
    ]),
  ];
}
