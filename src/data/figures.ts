/** How figures are written, on a terminal and in a report alike. */
import { grouped } from './phrases.js';

/** `null` where a model, method or option leaves the figure out, or it is undefined or infinite. */
export type Figure = number | null;

/** Blank where there is no figure. */
export function fixed(figure: Figure | undefined, digits: number): string {
  if (figure === null || figure === undefined) return '';
  const rounded = figure.toFixed(digits).replace(/^-(?=[0.]+$)/, '');
  return rounded.replace(/\d+/, (whole) => grouped(Number(whole)));
}

/** Never rounds to certainty, which the model does not claim. */
export function probability(value: number): string {
  if (value < 0.0005) return '<0.001';
  return value >= 0.9995 ? '>0.999' : value.toFixed(3);
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

/** A share of `draws` replicates is never truly 0. */
export function pValue(share: number, draws: number): string {
  return share > 0
    ? `p = ${fixed(share, share < 0.01 ? 3 : 2)}`
    : `p < ${fixed(Math.ceil(1000 / draws) / 1000, 3)}`;
}

/** To two digits or more, for a figure that may be of any size. */
export function significant(value: Figure): string {
  const digits = value ? 1 - Math.floor(Math.log10(Math.abs(value))) : 0;
  return fixed(value, Math.min(Math.max(digits, 0), 20));
}
