/** Keeps a figure drawn at the width that it has, and saves it. */
import type { Chart } from '../chart.js';
import { drawChart } from './draw-chart.js';
import { button, child, element } from './elements.js';

/** In pixels: 18 cm, which is the text of a page. */
const PAPER_WIDTH = 680;

export function enhanceFigure(figure: HTMLElement): void {
  const chart = JSON.parse(child(figure, 'script').text) as Chart;
  const title = child(figure, 'b').textContent;
  const holder = element('div', {});
  let drawnWidth = 0;
  const draw = (width: number): void => {
    if (width === drawnWidth || width === 0) return;
    drawnWidth = width;
    holder.replaceChildren(drawChart(chart, width, title));
  };
  const fit = (): void => {
    draw(holder.clientWidth);
  };
  const save = (): void => {
    download(drawChart(chart, PAPER_WIDTH, title), title);
  };

  figure.append(holder, element('div', { class: 'tools' }, button('Save as SVG', save)));
  fit();
  addEventListener('resize', fit);
  addEventListener('afterprint', fit);
  addEventListener('beforeprint', () => {
    draw(PAPER_WIDTH);
  });
}

function download(svg: SVGSVGElement, title: string): void {
  const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: 'image/svg+xml' });
  const name = title.toLowerCase().match(/\w+/g)?.join('-') ?? 'figure';
  element('a', { href: URL.createObjectURL(file), download: `${name}.svg` }).click();
}
