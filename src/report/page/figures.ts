/** Keeps a figure drawn at the width that it has, and saves it. */
import type { Chart } from '../chart.js';
import { drawChart, drawSheets } from './draw-chart.js';
import { child, element } from './elements.js';
import { saveButton } from './save.js';
import { themed } from './theme.js';

/** In pixels: 18 cm, which is the text of a page, and about its height. */
const PAPER = { width: 680, rowsHeight: 820 };
/** So that an axis is never much more than a screen away. */
const ROWS_HEIGHT = 900;

export function enhanceFigure(figure: HTMLElement): void {
  const chart = JSON.parse(child(figure, 'script').text) as Chart;
  const title = child(figure, 'b').textContent;
  const holder = element('div', {});
  let drawnWidth = 0;
  const fit = (): void => {
    const width = holder.clientWidth;
    if (width === drawnWidth || width === 0 || matchMedia('print').matches) return;
    drawnWidth = width;
    holder.replaceChildren(themed(drawChart(chart, { width, rowsHeight: ROWS_HEIGHT }, title)));
  };
  const save = saveButton(title, 'svg', () => [
    new XMLSerializer().serializeToString(
      drawChart(chart, { ...PAPER, rowsHeight: ROWS_HEIGHT }, title),
    ),
  ]);

  figure.append(holder, element('div', { class: 'tools' }, save));
  fit();
  addEventListener('resize', fit);
  addEventListener('afterprint', fit);
  addEventListener('beforeprint', () => {
    drawnWidth = 0;
    holder.replaceChildren(...drawSheets(chart, PAPER, title));
  });
}
