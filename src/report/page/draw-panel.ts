/** One panel, with margins measured so that no label overlaps another or is cut off. */
import * as Plot from '@observablehq/plot';
import type { Axis, Panel } from '../chart.js';
import { COLOURS } from '../colours.js';
import { svgElement } from './elements.js';
import { extentOf, markOf } from './marks.js';
import { fitted, widest, wrapped } from './text.js';
import { ticksOf } from './ticks.js';

export interface Drawing {
  readonly nodes: readonly Node[];
  readonly width: number;
  readonly height: number;
}

/** In pixels. */
const SIZE = { row: 14, roomyRow: 24, plot: 150, line: 17, tick: 10, edge: 8, upright: 200 };
/** A long name takes several lines, so long as all the rows still fit a page. */
const NAMES = { lineHeight: 12, gap: 3, mostLines: 4, mostHeight: 840 };
/** Up to this many rows are roomy. */
const FEW_ROWS = 8;
/** The least room for a tick, beside its label on x. */
const TICK_ROOM = { x: 26, y: 24 };

interface Scale {
  readonly domain: readonly number[];
  readonly ticks: readonly number[];
  readonly labels: readonly string[];
}

/**
 * @param namesWidth The room for the names of its rows, if it has them.
 * @param isNamed Otherwise its rows are level with those of a panel that names them.
 */
export function drawPanel(
  panel: Panel,
  width: number,
  namesWidth: number,
  isNamed = true,
): Drawing {
  const { title, x: across, y: down } = panel;
  const rows = down.names?.length;
  const named = down.names && namedScale(down.names, namesWidth - SIZE.tick, NAMES.mostHeight);
  const inner = named ? heightOfRows(named.labels) : (panel.height ?? SIZE.plot);
  const y = named
    ? { ...named, ticks: isNamed ? named.ticks : [] }
    : numericScale(
        down,
        extentOf(panel, 'y'),
        (labels) => labels.length * TICK_ROOM.y <= inner + TICK_ROOM.y,
      );
  const marginLeft =
    (down.label && !rows ? SIZE.line : 0) +
    Math.max(SIZE.edge, rows ? Number(isNamed) * namesWidth : widest(y.labels) + SIZE.tick + 2);

  const room = width - marginLeft - SIZE.edge;
  const x = across.names
    ? namedScale(across.names, SIZE.upright, room)
    : numericScale(
        across,
        extentOf(panel, 'x'),
        (labels) => (labels.length - 1) * (widest(labels) + TICK_ROOM.x) <= room,
      );
  const labelWidth = widest(x.labels);
  const isUpright = across.names !== undefined && (labelWidth + 4) * x.labels.length > room;
  const marginRight = across.names ? SIZE.edge : Math.max(SIZE.edge, Math.ceil(labelWidth / 2) + 1);
  const marginTop = SIZE.edge + (title ? SIZE.line : 0);
  const ticksHeight = isUpright
    ? labelWidth + SIZE.tick
    : x.labels.length && SIZE.tick + linesOf(x.labels) * NAMES.lineHeight;
  const marginBottom = ticksHeight + (across.label ? SIZE.line + 2 : 2);
  const height = marginTop + inner + marginBottom;

  const tickFormat = (scale: Scale) => (_: unknown, index: number) => scale.labels[index];
  const wholeName = ({ names }: Axis): Plot.ChannelValue | undefined =>
    names && ((index: number) => names[index]);
  const isPlain = (axis: Axis): boolean => !axis.names && axis.ticks !== 'none';
  const plot = Plot.plot({
    ...{ width, height, marginLeft, marginRight, marginTop, marginBottom },
    x: { type: 'linear', domain: x.domain, axis: null },
    y: { type: 'linear', domain: y.domain, axis: null, reverse: rows !== undefined },
    marks: [
      isPlain(down) ? Plot.gridY(y.ticks, { stroke: COLOURS.pale, strokeOpacity: 1 }) : null,
      rows && isPlain(across)
        ? Plot.gridX(x.ticks, { stroke: COLOURS.pale, strokeOpacity: 1 })
        : null,
      isPlain(across) ? Plot.frame({ anchor: 'bottom', stroke: COLOURS.grey }) : null,
      ...panel.layers.map(markOf),
      Plot.axisX(x.ticks, {
        label: null,
        stroke: COLOURS.grey,
        tickSize: across.names ? 0 : 4,
        tickRotate: isUpright ? -90 : 0,
        tickFormat: tickFormat(x),
        title: wholeName(across),
      }),
      Plot.axisY(y.ticks, {
        label: null,
        tickSize: 0,
        tickPadding: rows ? SIZE.tick : 6,
        tickFormat: tickFormat(y),
        title: wholeName(down),
      }),
    ],
  });

  const left = rows ? marginLeft : 0;
  const middle = { x: (marginLeft + width - marginRight) / 2, y: marginTop + inner / 2 };
  const texts = [
    title && label(title, width - left, `translate(${left},12)`, 'bold'),
    across.label &&
      label(across.label, 2 * (width - middle.x), `translate(${middle.x},${height - 4})`),
    !rows && down.label && label(down.label, inner + 16, `translate(10,${middle.y}) rotate(-90)`),
  ].filter((text) => text instanceof Node);
  const marks = [...plot.children].filter(({ tagName }) => tagName !== 'style');
  const nodes = [svgElement('g', { 'text-anchor': 'middle' }, ...marks), ...texts];
  return { nodes, width, height };
}

/**
 * @param width The most that a line of a name may take.
 * @param length The most that all may take along the axis. If that is too little, there are none.
 */
function namedScale(names: readonly string[], width: number, length: number): Scale {
  const each = length / names.length;
  const lines = Math.min(NAMES.mostLines, Math.floor((each - NAMES.gap) / NAMES.lineHeight));
  const labels =
    each < NAMES.lineHeight - 1 ? [] : names.map((name) => wrapped(name, width, lines).join('\n'));
  return { domain: [-0.5, names.length - 0.5], ticks: labels.map((_, index) => index), labels };
}

function linesOf(labels: readonly string[]): number {
  return Math.max(...labels.map((label) => label.split('\n').length));
}

function heightOfRows(labels: readonly string[]): number {
  const lines = linesOf(labels);
  const least = labels.length > FEW_ROWS ? SIZE.row : SIZE.roomyRow;
  return labels.length * (lines > 1 ? lines * NAMES.lineHeight + NAMES.gap : least);
}

function numericScale(
  { domain: given, ticks: kind }: Axis,
  extent: readonly [number, number],
  fits: (labels: readonly string[]) => boolean,
): Scale {
  const domain = given ?? extent;
  if (kind === 'none') return { domain, ticks: [], labels: [] };
  return { domain, ...ticksOf(domain, kind === 'whole', fits) };
}

/** A title is bold and starts at its place; an axis's label is centred there. */
function label(text: string, width: number, transform: string, weight = 'normal'): SVGElement {
  const anchor = weight === 'bold' ? 'start' : 'middle';
  const attributes = { transform, 'text-anchor': anchor, 'font-weight': weight };
  return svgElement('text', attributes, fitted(text, width, weight));
}
