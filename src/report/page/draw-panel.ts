/** One panel, with margins measured so that no label overlaps another or is cut off. */
import * as Plot from '@observablehq/plot';
import type { Axis, Panel } from '../chart.js';
import { COLOURS } from '../colours.js';
import { svgElement } from './elements.js';
import { extentOf, markOf } from './marks.js';
import { fitted, widest } from './text.js';
import { ticksOf } from './ticks.js';

export interface Drawing {
  readonly nodes: readonly Node[];
  readonly width: number;
  readonly height: number;
}

/** In pixels. */
const SIZE = { row: 14, roomyRow: 24, plot: 150, line: 17, tick: 10, edge: 8, upright: 80 };
/** Up to this many rows are roomy. */
const FEW_ROWS = 8;
/** The least room for a tick, beside its label on x. */
const TICK_ROOM = { x: 26, y: 24, upright: 11 };

interface Scale {
  readonly domain: readonly number[];
  readonly ticks: readonly number[];
  readonly labels: readonly string[];
}

/** @param namesWidth The room for the names of its rows, if it has them; 0 leaves them out. */
export function drawPanel(panel: Panel, width: number, namesWidth: number): Drawing {
  const { title, x: across, y: down } = panel;
  const rows = down.names?.length;
  const inner = rows
    ? rows * (rows > FEW_ROWS ? SIZE.row : SIZE.roomyRow)
    : (panel.height ?? SIZE.plot);
  const y = down.names
    ? namedScale(down.names, namesWidth && namesWidth - SIZE.tick)
    : numericScale(
        down,
        extentOf(panel, 'y'),
        (labels) => labels.length * TICK_ROOM.y <= inner + TICK_ROOM.y,
      );
  const marginLeft =
    (down.label && !rows ? SIZE.line : 0) +
    Math.max(SIZE.edge, rows ? namesWidth : widest(y.labels) + SIZE.tick + 2);

  const room = width - marginLeft - SIZE.edge;
  const x = across.names
    ? namedScale(across.names, room >= across.names.length * TICK_ROOM.upright ? SIZE.upright : 0)
    : numericScale(
        across,
        extentOf(panel, 'x'),
        (labels) => (labels.length - 1) * (widest(labels) + TICK_ROOM.x) <= room,
      );
  const labelWidth = widest(x.labels);
  const isUpright = across.names !== undefined && (labelWidth + 4) * x.labels.length > room;
  const marginRight = across.names ? SIZE.edge : Math.max(SIZE.edge, Math.ceil(labelWidth / 2) + 1);
  const marginTop = SIZE.edge + (title ? SIZE.line : 0);
  const ticksHeight = isUpright ? labelWidth + SIZE.tick : x.labels.length && SIZE.line + 4;
  const marginBottom = ticksHeight + (across.label ? SIZE.line + 2 : 2);
  const height = marginTop + inner + marginBottom;

  const tickFormat = (scale: Scale) => (_: unknown, index: number) => scale.labels[index];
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
      }),
      Plot.axisY(y.ticks, {
        label: null,
        tickSize: 0,
        tickPadding: rows ? SIZE.tick : 6,
        tickFormat: tickFormat(y),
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

/** @param width The most that a name may take; 0 leaves them out. */
function namedScale(names: readonly string[], width: number): Scale {
  const labels = width > 0 ? names.map((name) => fitted(name, width)) : [];
  return { domain: [-0.5, names.length - 0.5], ticks: labels.map((_, index) => index), labels };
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
