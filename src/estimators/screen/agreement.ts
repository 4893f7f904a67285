/**
 * How far respondents agree beyond their own leanings. A residual is a response, as a vector over the
 * labels, less the rates at which its respondent gives them. Guessers' residuals are independent.
 */
import { partOf } from '../../data/part.js';
import type { Responses } from '../../data/responses.js';
import { Screen } from './screen.js';

/** So many responses give a correlation to within about 0.005. */
const ENOUGH = 2 ** 15;

/** Sums over the pairs of responses to one item. */
export interface Moments {
  pairs: number;
  /** Of their residuals. Over `scale`, it is a correlation. */
  product: number;
  scale: number;
  /** The product's variance and third moment among guessers. */
  variance: number;
  third: number;
}

/** "Don't know" is no answer, and has none. */
export class Residuals extends Screen {
  readonly address = this.kernel.residualsOf(this.table);
  private readonly dimensions = this.kernel.dimensionsOf(this.address);

  /** Of all; or, as kernel/residuals.ts takes them, of some items and one camp. */
  moments(isAsked = this.put([]), camps = isAsked, camp = -1): Moments {
    const { kernel, address, dimensions } = this;
    const [pairs, product, scale, doubles, triples] = this.numbers(
      kernel.momentsOf(address, isAsked, camps, camp),
    );
    return {
      pairs,
      product,
      scale,
      variance: doubles / dimensions,
      third: (6 * triples) / dimensions ** 2,
    };
  }
}

/** Of two responses to one item. NaN if no item has two that could differ. */
export function correlationOf(data: Responses): number {
  const { product, scale } = new Residuals(partOf(data, ENOUGH).data).moments();
  return product / scale;
}

/**
 * Cochran's Q, for any design: its χ² is matched by three moments, and made standard normal among
 * guessers by a cube root. It is negative where people agree less than guessers do.
 */
export function zOf({ product, variance, third }: Moments): number {
  if (variance === 0) return 0;
  const standard = product / Math.sqrt(variance);
  const skew = third / variance ** 1.5;
  return skew === 0 ? standard : (6 / skew) * (Math.cbrt(1 + (skew * standard) / 2) - 1) + skew / 6;
}

/**
 * The z that shows a key. As in Schwarz's criterion its square grows with the logarithm of the data,
 * since real agreement soon outruns it: guessers reach it about once in `pairs` data sets.
 */
export function leastZ({ pairs }: Moments): number {
  const logPairs = Math.log(Math.max(100, pairs));
  return Math.sqrt(2 * logPairs - Math.log(4 * Math.PI * logPairs));
}
