/** The page is light or dark as the system is, until the reader chooses. Paper is always light. */
import { inTheDark } from '../colours.js';
import { button } from './elements.js';

const PAINTS = ['color', 'fill', 'stroke'];

export function addThemeButton(parent: Element): void {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const isDark = (): boolean => (dataset.theme ? dataset.theme === 'dark' : system.matches);
  const control = button('Light or dark', () => {
    dataset.theme = isDark() ? 'light' : 'dark';
  });
  parent.append(control);
}

/** Lets a drawing follow the theme. One that is saved does not. */
export function themed(svg: SVGSVGElement): SVGSVGElement {
  for (const paint of PAINTS) {
    for (const painted of [svg, ...svg.querySelectorAll<SVGElement>(`[${paint}^="#"]`)]) {
      const colour = painted.getAttribute(paint);
      if (colour) painted.style.setProperty(paint, `light-dark(${colour}, ${inTheDark(colour)})`);
    }
  }
  return svg;
}
