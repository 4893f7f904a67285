/** The report's script. It draws the figures, and gives the tables and passages their tools. */
import { child } from './elements.js';
import { enhanceFigure } from './figures.js';
import { enhancePassage } from './passages.js';
import { enhanceTable } from './tables.js';
import { addThemeButton } from './theme.js';

addThemeButton(child(document.body, 'nav'));
document.querySelectorAll<HTMLElement>('figure.table').forEach(enhanceTable);
document.querySelectorAll<HTMLElement>('.passage').forEach(enhancePassage);
document.querySelectorAll<HTMLElement>('figure.chart').forEach(enhanceFigure);
