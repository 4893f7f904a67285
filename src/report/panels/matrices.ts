/** Confusion matrices as heat maps: each in a panel of its own, or hundreds in one mosaic. */
import { isolated } from '../../findings/wording/direction.js';
import { percentage, quoted } from '../../findings/wording/phrases.js';
import type { Layer, LegendEntry, Panel, Span } from '../chart.js';
import { RAMP } from '../colours.js';

export interface Matrix {
  readonly name: string;
  /** `[truth][given]`. */
  readonly chances: readonly (readonly number[])[];
}

export interface Labels {
  readonly truths: readonly string[];
  readonly given: readonly string[];
}

/** Where each colour of the ramp begins. They are close near 0, where mistakes lie. */
const STEPS = [0, 0.05, 0.15, 0.3, 0.5, 0.75];

/** In pixels: about the page's width, and the most that a matrix of the mosaic takes. */
const MOSAIC = { width: 900, most: 90, perLabel: 5, least: 26 };
/** Between the mosaic's matrices, as a share of one. */
const GAP = 0.3;

export const MATRIX_LEGEND: LegendEntry[] = RAMP.map((colour, step) => ({
  mark: 'area',
  colour,
  label: `${Math.round(100 * STEPS[step])}–${Math.round(100 * (STEPS.at(step + 1) ?? 1))}%`,
}));

export function matrixPanel(matrix: Matrix, labels: Labels): Panel {
  const place = (column: number, row: number): [number, number] => [column - 0.5, row - 0.5];
  return {
    title: matrix.name,
    x: { names: labels.given },
    y: { names: labels.truths },
    layers: layersOf([matrix], labels, () => place),
  };
}

/** They run from left to right, and then down. */
export function mosaicPanel(matrices: readonly Matrix[], labels: Labels): Panel {
  const [rows, columns] = [labels.truths.length, labels.given.length];
  const side = Math.min(MOSAIC.most, Math.max(MOSAIC.least, MOSAIC.perLabel * columns));
  const across = Math.floor(MOSAIC.width / side);
  const down = Math.ceil(matrices.length / across);
  const rounded = (value: number): number => Math.round(1000 * value) / 1000;
  return {
    x: { ticks: 'none', domain: [0, across] },
    y: { ticks: 'none', domain: [down, 0] },
    height: down * side,
    layers: layersOf(matrices, labels, (index) => (column, row) => [
      rounded((index % across) + ((1 - GAP) * column) / columns),
      rounded(Math.floor(index / across) + ((1 - GAP) * row) / rows),
    ]),
  };
}

/** The faintest colour is one box behind each matrix, which keeps the file small when labels are many. */
function layersOf(
  matrices: readonly Matrix[],
  { truths, given }: Labels,
  placeOf: (index: number) => (column: number, row: number) => [number, number],
): Layer[] {
  const spans = RAMP.map((): Span[] => []);
  matrices.forEach(({ name, chances }, index) => {
    const place = placeOf(index);
    spans[0].push([...place(0, 0), ...place(given.length, truths.length), isolated(name)]);
    chances.forEach((own, row) => {
      own.forEach((chance, column) => {
        const step = STEPS.findLastIndex((least) => chance >= least);
        const tooltip = `${isolated(name)}: ${quoted(truths[row])} as ${quoted(given[column])}, ${percentage(chance)}`;
        if (step > 0)
          spans[step].push([...place(column, row), ...place(column + 1, row + 1), tooltip]);
      });
    });
  });
  return RAMP.map((colour, step) => ({ mark: 'box', colour, spans: spans[step] }));
}
