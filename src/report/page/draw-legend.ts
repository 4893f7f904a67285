/** Plot's own legends are HTML, which a saved SVG would lose. */
import type { LegendEntry, Style } from '../chart.js';
import type { Drawing } from './draw-panel.js';
import { svgElement } from './elements.js';
import { labelsOf } from './labels.js';
import { textWidth } from './text.js';

const LINE_HEIGHT = 17;
const SWATCH_WIDTH = 18;
const GAP = 16;

export function drawLegend(entries: readonly LegendEntry[], width: number): Drawing {
  let [left, line] = [0, 0];
  const labels = labelsOf(
    entries.map(({ label }) => label),
    { width: width - SWATCH_WIDTH, lines: 1 },
  );
  const nodes = entries.map((entry, index) => {
    const label = labels[index];
    const own = SWATCH_WIDTH + textWidth(label);
    if (left + own > width) [left, line] = [0, line + 1];
    const transform = `translate(${left},${(line + 0.5) * LINE_HEIGHT})`;
    left += own + GAP;
    const text = svgElement('text', { x: SWATCH_WIDTH, y: '0.35em' }, label);
    return svgElement(
      'g',
      { transform },
      svgElement('title', {}, entry.label),
      swatch(entry),
      text,
    );
  });
  return { nodes, width, height: entries.length && (line + 1) * LINE_HEIGHT };
}

function swatch({ mark, colour }: Style): SVGElement {
  switch (mark) {
    case 'dot':
      return svgElement('circle', { cx: 7, r: 3.5, fill: colour });
    case 'ring':
      return svgElement('circle', { cx: 7, r: 3.2, fill: 'none', stroke: colour });
    case 'diamond':
      return svgElement('path', { d: 'M2,0 7,-5 12,0 7,5z', fill: colour });
    case 'line':
      return svgElement('path', { d: 'M0,0h14', stroke: colour, 'stroke-width': 2 });
    case 'area':
      return svgElement('path', { d: 'M1,-6h12v12h-12z', fill: colour });
  }
}
