/** Lays a chart's legend and panels out in SVG that needs no style sheet. */
import type { Chart, Panel } from '../chart.js';
import { COLOURS } from '../colours.js';
import { drawLegend } from './draw-legend.js';
import { drawPanel, NAME_PADDING, type Drawing } from './draw-panel.js';
import { svgElement } from './elements.js';
import { rowsOf, stretchesOf } from './rows.js';
import { FONT, widest } from './text.js';

/** In pixels. */
export interface Space {
  readonly width: number;
  /** Named rows that take more are drawn in stretches, each with its own axis. */
  readonly rowsHeight: number;
}

/** Drawings that stand side by side. */
type Line = readonly Drawing[];

const GAP = { across: 16, down: 14 };
/** In pixels, with and without the names of its rows. */
const NARROWEST = { panel: 250, sharingRows: 120 };
/** Of the width, for the names of rows. */
const MOST_SHARE = 0.48;

export function drawChart(chart: Chart, space: Space, title: string): SVGSVGElement {
  const width = widthOf(chart, space);
  return svgOf(linesOf(chart, { ...space, width }), width, title);
}

/** For paper: a chart too tall for a page is several drawings, between which the page may break. */
export function drawSheets(chart: Chart, space: Space, title: string): SVGSVGElement[] {
  const width = widthOf(chart, space);
  const [legend, first, ...others] = linesOf(chart, { ...space, width });
  const sheets = [[legend, first]];
  for (const line of others) {
    const sheet = sheets[sheets.length - 1];
    if (heightOf([...sheet, line]) <= space.rowsHeight) sheet.push(line);
    else sheets.push([line]);
  }
  return sheets.map((lines) => svgOf(lines, width, title));
}

function widthOf({ mostWidth = Infinity }: Chart, { width }: Space): number {
  return Math.min(width, mostWidth);
}

/** With the gap after each. */
function heightOf(lines: readonly Line[]): number {
  const heights = lines.map((line) => Math.max(...line.map(({ height }) => height)));
  return heights.reduce((sum, height) => sum + (height && height + GAP.down), 0);
}

function svgOf(lines: readonly Line[], width: number, title: string): SVGSVGElement {
  const groups = lines.flatMap((line, index) => {
    const top = heightOf(lines.slice(0, index));
    let left = 0;
    return line.map(({ nodes, width: own }) => {
      const group = svgElement('g', { transform: `translate(${left},${top})` }, ...nodes);
      left += own + GAP.across;
      return group;
    });
  });
  const height = heightOf(lines) - GAP.down;
  return svgElement(
    'svg',
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: 'img',
      'aria-label': title,
      color: COLOURS.ink,
      fill: 'currentColor',
      'font-family': FONT.family,
      'font-size': FONT.size,
    },
    ...groups,
  );
}

/** Named rows stand side by side only if they are the same rows, so a line can be read across. */
function linesOf({ legend = [], panels, columns: most = 2 }: Chart, space: Space): Line[] {
  const { width } = space;
  const names = panels.flatMap(({ y }) => y.names ?? []);
  const areAlike = new Set(panels.map(({ y }) => y.names?.join('\n'))).size === 1;
  const nameWidth = Math.min(widest(names), Math.floor(MOST_SHARE * width));
  const margin = names.length && nameWidth + NAME_PADDING;

  const room = width - margin + GAP.across;
  const narrowest = names.length > 0 ? NARROWEST.sharingRows : NARROWEST.panel;
  const fitting = areAlike ? Math.floor(room / (narrowest + GAP.across)) : 1;
  const columns = Math.max(1, Math.min(most, panels.length, fitting));
  const each = Math.floor(room / columns) - GAP.across;

  const drawLine = (line: readonly Panel[]): Line[] => {
    const { names: own } = line[0].y;
    const stretches = own ? stretchesOf(rowsOf(own, nameWidth), space.rowsHeight) : [undefined];
    return stretches.map((rows) =>
      line.map((panel, column) => {
        const namesWidth = column === 0 ? margin : 0;
        return drawPanel(panel, { width: each + namesWidth, namesWidth, rows, peers: panels });
      }),
    );
  };
  const lines = Array.from({ length: Math.ceil(panels.length / columns) }, (_, line) =>
    drawLine(panels.slice(line * columns, (line + 1) * columns)),
  );
  return [[drawLegend(legend, width)], ...lines.flat()];
}
