/** A panel's named rows: their labels, their heights, and how they divide among pages. */
import type { Layer, Span } from '../chart.js';
import { labelsOf } from './labels.js';
import { FONT, lineCount } from './text.js';

export interface Row {
  /** Its position on the axis. */
  readonly place: number;
  readonly name: string;
  readonly label: string;
  readonly height: number;
}

/** The more rows there are, the fewer lines each may take. */
const LINES = { inAll: 240, fewest: 2, most: 6 };
/** In pixels: beside the lines of a label, and the height of a row among few. */
const SIZE = { gap: 5, roomy: 24 };
const FEW_ROWS = 8;

export function rowsOf(names: readonly string[], width: number): Row[] {
  const share = Math.floor(LINES.inAll / names.length);
  const lines = Math.min(LINES.most, Math.max(LINES.fewest, share));
  const labels = labelsOf(names, { width, lines });
  const gap = labels.some((label) => lineCount(label) > 1) ? SIZE.gap : 1;
  const least = names.length > FEW_ROWS ? 0 : SIZE.roomy;
  return labels.map((label, place) => {
    const height = Math.max(least, lineCount(label) * FONT.lineHeight + gap);
    return { place, name: names[place], label, height };
  });
}

/** From the top of the first row to the bottom of the last. */
export function edgesOf(rows: readonly Row[], top = 0): number[] {
  let edge = top;
  return [top, ...rows.map(({ height }) => (edge += height))];
}

/** The fewest stretches of about equal height that keep within `mostHeight`, give or take a row. */
export function stretchesOf(rows: readonly Row[], mostHeight: number): Row[][] {
  const edges = edgesOf(rows);
  const height = edges[rows.length];
  const length = Math.ceil(height / mostHeight);
  return Array.from({ length }, (_, stretch) =>
    rows.filter((_, row) => Math.floor((length * edges[row]) / height) === stretch),
  );
}

/** What a layer has on these rows. A bar is no thicker for having a long name. */
export function within(layer: Layer, rows: readonly Row[]): Layer {
  const rowAt = (y: number): Row | undefined => rows.find(({ place }) => place === Math.round(y));
  if (layer.mark === 'rule' || layer.mark === 'band') return layer;
  if ('points' in layer) return { ...layer, points: layer.points.filter(([, y]) => rowAt(y)) };
  const lowest = Math.min(...rows.map(({ height }) => height));
  const spans = layer.spans.flatMap(([x1, y1, x2, y2, tooltip]): Span[] => {
    const row = rowAt((y1 + y2) / 2);
    if (row === undefined) return [];
    const reach = (((y2 - y1) / 2) * lowest) / row.height;
    return [[x1, row.place - reach, x2, row.place + reach, tooltip]];
  });
  return { ...layer, spans };
}
