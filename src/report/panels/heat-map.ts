/** The responses against a key: each by itself where they fit, and otherwise in blocks. */
import { forEachInLine, lineLength, type Responses } from '../../data/responses.js';
import type { Axis, Layer, LegendEntry, Panel, Span } from '../chart.js';
import { COLOURS, RAMP, SERIES } from '../colours.js';
import { isolated } from '../../findings/wording/direction.js';
import { MOST_ROWS } from './intervals.js';

export interface Arrangement {
  readonly title?: string | undefined;
  /** Indices, from the top and from the left. */
  readonly respondents: readonly number[];
  readonly items: readonly number[];
  /** Each item's label. */
  readonly key: readonly number[];
  /** What the order is. */
  readonly axes: { readonly x: string; readonly y: string };
}

export interface HeatMap {
  readonly panels: readonly Panel[];
  readonly legend: readonly LegendEntry[];
  readonly isInBlocks: boolean;
}

/** Colours by `[row][column]`; `null` where there is no response. */
type Cells = (string | null)[][];

const SINGLY = { respondents: 200, items: 240, cells: 20_000 };
const BLOCKS = { mostToASide: 50, responsesEach: 10 };
/** The ramp's steps, as shares of responses against the key. */
const STEP = 0.1;
const DONT_KNOW = COLOURS.silver;

export function heatMap(data: Responses, arrangements: readonly Arrangement[]): HeatMap {
  const [respondents, items] = [data.respondents.length, data.items.length];
  const isInBlocks =
    respondents > SINGLY.respondents || items > SINGLY.items || respondents * items > SINGLY.cells;
  const panels = arrangements.map((arrangement): Panel => {
    const cells = isInBlocks ? blockCells(data, arrangement) : singleCells(data, arrangement);
    return {
      title: arrangement.title,
      x: sideAxis(data, 'items', arrangement.items, arrangement.axes.x, cells[0].length),
      y: sideAxis(data, 'respondents', arrangement.respondents, arrangement.axes.y, cells.length),
      height: 320,
      layers: boxesOf(cells),
    };
  });
  return { panels, isInBlocks, legend: isInBlocks ? blockLegend() : singleLegend(data) };
}

/** @param size How many cells the units fill. */
export function sideAxis(
  data: Responses,
  side: 'respondents' | 'items',
  units: readonly number[],
  label: string,
  size = units.length,
): Axis {
  if (units.length === size && size <= MOST_ROWS)
    return { label, names: units.map((index) => data[side][index]) };
  return {
    label,
    ticks: 'none',
    domain: side === 'items' ? [-0.5, size - 0.5] : [size - 0.5, -0.5],
  };
}

function singleCells(data: Responses, { respondents, items, key }: Arrangement): Cells {
  return respondents.map((respondent) => {
    const colours = new Map<number, string>();
    forEachInLine(data.byRespondent, respondent, (item, label) => {
      colours.set(item, label === key[item] ? COLOURS.pale : colourAgainstKey(data, label));
    });
    return items.map((item) => colours.get(item) ?? null);
  });
}

function colourAgainstKey({ labels }: Responses, label: number): string {
  if (label === labels.length) return DONT_KNOW;
  return labels.length > SERIES.length ? COLOURS.main : SERIES[label];
}

function singleLegend(data: Responses): LegendEntry[] {
  const against =
    data.labels.length > SERIES.length
      ? ['Against the key']
      : data.labels.map((label) => `“${isolated(label)}”, against the key`);
  return [
    area('With the key', COLOURS.pale),
    ...against.map((text, label) => area(text, colourAgainstKey(data, label))),
    ...(data.dontKnow === undefined ? [] : [area('Did not know', DONT_KNOW)]),
  ];
}

/** "Don't know" is neither with the key nor against it, and is left out. */
function blockCells(data: Responses, { respondents, items, key }: Arrangement): Cells {
  const responses = respondents.reduce((sum, line) => sum + lineLength(data.byRespondent, line), 0);
  const blocks = responses / BLOCKS.responsesEach;
  const count = (units: number, wanted: number): number =>
    Math.max(1, Math.min(units, BLOCKS.mostToASide, Math.floor(wanted)));
  const rows = count(respondents.length, blocks / count(items.length, Math.sqrt(blocks)));
  const columns = count(items.length, blocks / rows);

  const columnOf = new Uint8Array(items.length);
  items.forEach((item, rank) => (columnOf[item] = (rank * columns) / items.length));
  const [given, against] = [0, 1].map(() => new Uint32Array(rows * columns));
  respondents.forEach((respondent, rank) => {
    const start = columns * Math.floor((rank * rows) / respondents.length);
    forEachInLine(data.byRespondent, respondent, (item, label) => {
      if (label === data.labels.length) return;
      given[start + columnOf[item]]++;
      if (label !== key[item]) against[start + columnOf[item]]++;
    });
  });
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => {
      const block = row * columns + column;
      const step = Math.floor(against[block] / (given[block] * STEP) + 1e-9);
      return given[block] === 0 ? null : RAMP[Math.min(step, RAMP.length - 1)];
    }),
  );
}

function blockLegend(): LegendEntry[] {
  return RAMP.map((colour, step) => {
    const [from, to] = [step, step + 1].map((edge) => Math.round(100 * STEP * edge));
    if (step === 0) return area(`Under ${to}% against the key`, colour);
    return area(step === RAMP.length - 1 ? `${from}% or more` : `${from}–${to}%`, colour);
  });
}

function area(label: string, colour: string): LegendEntry {
  return { mark: 'area', label, colour };
}

/** Neighbours of one colour make one box, which keeps the file small. */
export function boxesOf(cells: Cells): Layer[] {
  const byColour = new Map<string, Span[]>();
  cells.forEach((colours, row) => {
    for (let start = 0, end = 1; start < colours.length; start = end++) {
      const colour = colours[start];
      while (colours[end] === colour) end++;
      if (colour === null) continue;
      const spans = byColour.get(colour) ?? [];
      spans.push([start - 0.5, row - 0.5, end - 0.5, row + 0.5]);
      byColour.set(colour, spans);
    }
  });
  return [...byColour].map(([colour, spans]) => ({ mark: 'box', colour, spans }));
}
