/** The respondents' correlation matrix and its eigenvalues. One culture gives one large eigenvalue. */
import { countBits, setBit } from '../../math/bits.js';
import { Lanczos } from '../../math/lanczos.js';
import type { MatrixPanel } from './matrix-panel.js';
import { uniformAt } from './uniform.js';

/** Enough for the first two eigenvalues, to about three figures. */
const QUICK_STEPS = 16;
/** A second eigenvalue under this is 0, but for rounding. */
const NEGLIGIBLE = 1e-6;
const START_KEYS = Int32Array.of(1, 2);

export function eigenvalueRatio([first, second]: readonly number[]): number {
  return second < NEGLIGIBLE ? Infinity : first / second;
}

export class Correlations {
  private readonly answered: Int32Array;
  private readonly yes: Int32Array;
  private readonly matrix: Float64Array;
  private readonly lanczos: Lanczos;

  constructor(private readonly panel: MatrixPanel) {
    const size = panel.respondents.length;
    this.answered = new Int32Array(size * panel.words);
    this.yes = new Int32Array(size * panel.words);
    this.matrix = new Float64Array(size * size);
    this.lanczos = new Lanczos(size, (index) => uniformAt(START_KEYS, 0, index));
    for (const bit of panel.bits) setBit(this.answered, bit, 1);
  }

  /** @param labels Of every response, in the order of `byItem`. */
  eigenvalues(labels: Uint8Array, count: number): number[] {
    return this.lanczos.largest(this.correlate(labels), count, Infinity);
  }

  ratio(labels: Uint8Array): number {
    return eigenvalueRatio(this.lanczos.largest(this.correlate(labels), 2, QUICK_STEPS));
  }

  private correlate(labels: Uint8Array): Float64Array {
    const { yes, matrix } = this;
    const { responses, bits, respondents } = this.panel;
    yes.fill(0);
    for (let index = 0; index < bits.length; index++)
      setBit(yes, bits[index], labels[responses[index]]);

    const size = respondents.length;
    for (let row = 0; row < size; row++) {
      for (let column = 0; column < row; column++)
        matrix[row * size + column] = matrix[column * size + row] = this.correlation(row, column);
      matrix[row * size + row] = 1;
    }
    return matrix;
  }

  /** Pearson's, over the items that both answered; 0 if either is constant on them. */
  private correlation(first: number, second: number): number {
    const { answered, yes } = this;
    const { words } = this.panel;
    let shared = 0;
    let firstYes = 0;
    let secondYes = 0;
    let bothYes = 0;
    for (let word = 0; word < words; word++) {
      const left = first * words + word;
      const right = second * words + word;
      shared += countBits(answered[left] & answered[right]);
      firstYes += countBits(yes[left] & answered[right]);
      secondYes += countBits(answered[left] & yes[right]);
      bothYes += countBits(yes[left] & yes[right]);
    }
    const spread = firstYes * (shared - firstYes) * secondYes * (shared - secondYes);
    return spread > 0 ? (shared * bothYes - firstYes * secondYes) / Math.sqrt(spread) : 0;
  }
}
