/** The report's script. The page is whole without it, but for the figures. */
import { enhanceFigure } from './figures.js';
import { enhancePassage } from './passages.js';
import { enhanceTable } from './tables.js';

document.querySelectorAll<HTMLElement>('figure.table').forEach(enhanceTable);
document.querySelectorAll<HTMLElement>('.passage').forEach(enhancePassage);
document.querySelectorAll<HTMLElement>('figure.chart').forEach(enhanceFigure);
