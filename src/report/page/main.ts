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

// In a frame, as in the app or a notebook, the browser would refuse these links, or leave the report.
if (window.parent !== window)
  for (const link of document.querySelectorAll<HTMLAnchorElement>('nav a'))
    link.addEventListener('click', (event) => {
      event.preventDefault();
      document.getElementById(link.getAttribute('href')?.slice(1) ?? '')?.scrollIntoView();
    });
