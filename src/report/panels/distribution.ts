/** How a figure is spread over many units. */
import type { Axis, Layer, Panel, Span } from '../chart.js';
import { COLOURS } from '../colours.js';

interface Binning {
  readonly bins?: number;
  /** A value to mark with a dashed line. */
  readonly rule?: number;
  /** Raises a bar that would be too low to see, where one value far out in a tail matters. */
  readonly showsTails?: boolean;
}

/** With `showsTails`, beside the tallest. */
const LOWEST_BAR = 0.015;

/** Values that are not finite are left out. */
export function histogram(
  values: ArrayLike<number>,
  x: Axis,
  noun: string,
  { bins = 25, rule, showsTails }: Binning = {},
): Panel {
  const [low, high] = x.domain ?? rangeOf(values, rule);
  const width = (high - low || 1) / bins;
  const counts = new Array<number>(bins).fill(0);
  for (let at = 0; at < values.length; at++)
    if (Number.isFinite(values[at]))
      counts[Math.min(bins - 1, Math.floor((values[at] - low) / width))]++;

  const least = showsTails ? LOWEST_BAR * Math.max(...counts) : 0;
  const edge = (bin: number): number => low + bin * width;
  const spans = counts.flatMap((count, bin): Span[] =>
    count === 0
      ? []
      : [[edge(bin + 0.05), 0, edge(bin + 0.95), Math.max(count, least), String(count)]],
  );
  const layers: Layer[] = [{ mark: 'box', colour: COLOURS.main, spans }];
  if (rule !== undefined)
    layers.push({ mark: 'rule', axis: 'x', at: rule, colour: COLOURS.accent });
  return { x, y: { label: noun, ticks: 'whole' }, height: 120, layers };
}

/** At most `most` of them, evenly spaced, with the first and the last. */
export function evenlySpaced<Value>(values: readonly Value[], most: number): readonly Value[] {
  if (values.length <= most) return values;
  const step = (values.length - 1) / (most - 1);
  return Array.from({ length: most }, (_, index) => values[Math.round(index * step)]);
}

function rangeOf(values: ArrayLike<number>, rule?: number): [number, number] {
  let [low, high] = [rule ?? Infinity, rule ?? -Infinity];
  for (let at = 0; at < values.length; at++) {
    if (!Number.isFinite(values[at])) continue;
    low = Math.min(low, values[at]);
    high = Math.max(high, values[at]);
  }
  return [low, high];
}
