/** One panel, with margins measured so that no label overlaps another or is cut off. */
import * as Plot from '@observablehq/plot';
import type { Axis, Panel } from '../chart.js';
import { COLOURS } from '../colours.js';
import { isolated } from '../../findings/wording/direction.js';
import { svgElement } from './elements.js';
import { labelsOf } from './labels.js';
import { extentOf, markOf } from './marks.js';
import { edgesOf, within, type Row } from './rows.js';
import { FONT, lineCount, widest } from './text.js';
import { ticksOf } from './ticks.js';

export interface Drawing {
  readonly nodes: readonly Node[];
  readonly width: number;
  readonly height: number;
}

interface Place {
  readonly width: number;
  /** Those to draw, if its rows are named. */
  readonly rows: readonly Row[] | undefined;
  /** The part of the width for their names. With none, they are level with a panel that has them. */
  readonly namesWidth: number;
  /** The chart's panels, from whose titles and labels its own must differ. */
  readonly peers: readonly Panel[];
}

/** In pixels. */
const SIZE = { plot: 150, line: 17, tick: 10, edge: 8, upright: 200 };
export const NAME_PADDING = SIZE.tick + 4;
/** The least room for a tick, beside its label on x. */
const TICK_ROOM = { x: 26, y: 24 };
/** For the name of a column. */
const MOST_LINES = 4;

interface Scale {
  readonly domain: readonly number[];
  readonly ticks: readonly number[];
  readonly labels: readonly string[];
}

export function drawPanel(panel: Panel, { width, rows, namesWidth, peers }: Place): Drawing {
  const { title, x: across, y: down } = panel;
  const marginTop = SIZE.edge + (title ? SIZE.line : 0);
  const edges = rows && edgesOf(rows, marginTop);
  const inner = edges ? edges[edges.length - 1] - marginTop : (panel.height ?? SIZE.plot);
  const y = rows
    ? rowScale(rows, namesWidth > 0)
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
    ? columnScale(across.names, room)
    : numericScale(
        across,
        extentOf(panel, 'x'),
        (labels) => (labels.length - 1) * (widest(labels) + TICK_ROOM.x) <= room,
      );
  const labelWidth = widest(x.labels);
  const isUpright = across.names !== undefined && (labelWidth + 4) * x.labels.length > room;
  const marginRight = across.names ? SIZE.edge : Math.max(SIZE.edge, Math.ceil(labelWidth / 2) + 1);
  const ticksHeight = isUpright
    ? labelWidth + SIZE.tick
    : x.labels.length && SIZE.tick + Math.max(...x.labels.map(lineCount)) * FONT.lineHeight;
  const marginBottom = ticksHeight + (across.label ? SIZE.line : 2);
  const height = marginTop + inner + marginBottom;

  const labelled = ({ labels }: Scale, { names }: Axis): Plot.AxisOptions => ({
    label: null,
    lineHeight: FONT.lineHeight / FONT.size,
    tickFormat: (_: unknown, index: number) => labels[index],
    title: names && ((place: number) => isolated(names[place])),
  });
  const isPlain = (axis: Axis): boolean => !axis.names && axis.ticks !== 'none';
  const grid = { stroke: COLOURS.pale, strokeOpacity: 1 };
  const plot = Plot.plot({
    ...{ width, height, marginLeft, marginRight, marginTop, marginBottom },
    x: { type: 'linear', domain: x.domain, axis: null },
    y: { type: 'linear', domain: y.domain, range: edges, axis: null },
    marks: [
      isPlain(down) ? Plot.gridY(y.ticks, grid) : null,
      rows && isPlain(across) ? Plot.gridX(x.ticks, grid) : null,
      isPlain(across) ? Plot.frame({ anchor: 'bottom', stroke: COLOURS.grey }) : null,
      ...panel.layers.map((layer) => markOf(rows ? within(layer, rows) : layer)),
      Plot.axisX(x.ticks, {
        ...labelled(x, across),
        stroke: COLOURS.grey,
        tickSize: across.names ? 0 : 4,
        tickRotate: isUpright ? -90 : 0,
      }),
      Plot.axisY(y.ticks, { ...labelled(y, down), tickSize: 0, tickPadding: rows ? SIZE.tick : 6 }),
    ],
  });

  const left = rows ? marginLeft : 0;
  const middle = { x: (marginLeft + width - marginRight) / 2, y: marginTop + inner / 2 };
  const label = (of: (peer: Panel) => string | undefined, room: number, at: string): Node[] =>
    labelAmong(of(panel), peers.map(of), room, at);
  const nodes = [
    ...(edges && isPlain(across) ? stripes(edges, width) : []),
    svgElement('g', { 'text-anchor': 'middle' }, ...plot.querySelectorAll(':scope > :not(style)')),
    ...labelAmong(
      title,
      peers.map((peer) => peer.title),
      width - left,
      `translate(${left},12)`,
      'bold',
    ),
    ...label(({ x }) => x.label, 2 * (width - middle.x), `translate(${middle.x},${height - 4})`),
    ...(rows ? [] : label(({ y }) => y.label, inner + 16, `translate(10,${middle.y}) rotate(-90)`)),
  ];
  return { nodes, width, height };
}

/** Its domain is the rows' edges, since they differ in height. */
function rowScale(rows: readonly Row[], isNamed: boolean): Scale {
  const places = rows.map(({ place }) => place);
  return {
    domain: [places[0] - 0.5, ...places.map((place) => place + 0.5)],
    ticks: isNamed ? places : [],
    labels: rows.map(({ label }) => label),
  };
}

/** @param room The most that all the names may take. If that is too little, there are none. */
function columnScale(names: readonly string[], room: number): Scale {
  const each = room / names.length;
  const lines = Math.min(MOST_LINES, Math.max(1, Math.floor(each / FONT.lineHeight - 0.25)));
  const labels = each < FONT.size ? [] : labelsOf(names, { width: SIZE.upright, lines });
  return { domain: [-0.5, names.length - 0.5], ticks: [...labels.keys()], labels };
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

/** Behind every other row, to lead the eye from a name to its marks. */
function stripes(edges: readonly number[], width: number): SVGElement[] {
  return edges.slice(1).flatMap((bottom, row) => {
    const [y, height] = [edges[row], bottom - edges[row]];
    return row % 2 === 0 ? svgElement('rect', { y, width, height, fill: COLOURS.stripe }) : [];
  });
}

/** A title is bold and starts at its place; an axis's label is centred there. */
function labelAmong(
  text: string | undefined,
  peers: readonly (string | undefined)[],
  width: number,
  transform: string,
  weight = 'normal',
): SVGElement[] {
  if (!text) return [];
  const all = peers.filter((peer) => peer !== undefined);
  const label = labelsOf(all, { width, lines: 1, weight })[all.indexOf(text)];
  const anchor = weight === 'bold' ? 'start' : 'middle';
  const attributes = { transform, 'text-anchor': anchor, 'font-weight': weight };
  return [svgElement('text', attributes, label, svgElement('title', {}, text))];
}
