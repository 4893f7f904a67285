/** Lays a chart's legend and panels out in one SVG, which needs no style sheet. */
import type { Chart, Panel } from '../chart.js';
import { COLOURS } from '../colours.js';
import { drawLegend } from './draw-legend.js';
import { drawPanel, type Drawing } from './draw-panel.js';
import { svgElement } from './elements.js';
import { FONT, widest } from './text.js';

const GAP = { across: 16, down: 14 };
/** In pixels, with and without the names of its rows. */
const NARROWEST = { panel: 250, sharingRows: 120 };
const NAMES = { mostShare: 0.48, padding: 12 };

export function drawChart(chart: Chart, room: number, title: string): SVGSVGElement {
  const width = Math.min(room, chart.mostWidth ?? room);
  const lines = [[drawLegend(chart.legend ?? [], width)], ...drawLines(chart, width)];
  let top = 0;
  const groups = lines.flatMap((line) => {
    let left = 0;
    const placed = line.map(({ nodes, width: own }) => {
      const group = svgElement('g', { transform: `translate(${left},${top})` }, ...nodes);
      left += own + GAP.across;
      return group;
    });
    const height = Math.max(...line.map((drawing) => drawing.height));
    top += height && height + GAP.down;
    return placed;
  });
  const height = top - GAP.down;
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

/** Panels with the same rows name them once to a line. */
function drawLines({ panels, columns: most = 2 }: Chart, width: number): Drawing[][] {
  const rowsOf = ({ y }: Panel): string | undefined => y.names?.join('\n');
  const sharesRows = panels.every((panel) => panel.y.names && rowsOf(panel) === rowsOf(panels[0]));
  const namesWidth = (room: number): number =>
    NAMES.padding +
    Math.min(widest(panels.flatMap(({ y }) => y.names ?? [])), Math.floor(NAMES.mostShare * room));

  const shared = sharesRows ? namesWidth(width) : 0;
  const narrowest = sharesRows ? NARROWEST.sharingRows : NARROWEST.panel;
  const room = width - shared + GAP.across;
  const fitting = Math.floor(room / (narrowest + GAP.across));
  const columns = Math.max(1, Math.min(most, panels.length, fitting));
  const each = Math.floor(room / columns) - GAP.across;

  return Array.from({ length: Math.ceil(panels.length / columns) }, (_, line) =>
    panels.slice(line * columns, (line + 1) * columns).map((panel, column) => {
      if (!sharesRows)
        return drawPanel(columns > 1 ? padded(panel, panels) : panel, each, namesWidth(each));
      return drawPanel(panel, column === 0 ? each + shared : each, shared, column === 0);
    }),
  );
}

/** The shorter half of a list gets a blank row, so that the two axes are level. */
function padded(panel: Panel, panels: readonly Panel[]): Panel {
  const { names } = panel.y;
  const isShorter = names && panels.some(({ y }) => y.names?.length === names.length + 1);
  return isShorter ? { ...panel, y: { ...panel.y, names: [...names, ''] } } : panel;
}
