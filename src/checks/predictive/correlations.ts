/** The respondents' correlation matrix and its eigenvalues. Each class gives one large eigenvalue. */
import { countBits, setBit, WORD_BITS } from '../../math/bits.js';
import { Lanczos } from '../../math/lanczos.js';
import { randomStream } from '../../math/random.js';
import type { Layout } from '../layout.js';
import type { MatrixPanel } from './matrix-panel.js';

/** Enough for the classes' eigenvalues and the next, to about three figures. */
const QUICK_STEPS = { least: 12, perClass: 4 };
/** An eigenvalue under this is 0, but for rounding. */
const NEGLIGIBLE = 1e-6;

/** The first over the largest that the model has no class for. */
export function eigenvalueRatio(leading: readonly number[], classes: number): number {
  return leading[classes] < NEGLIGIBLE ? Infinity : leading[0] / leading[classes];
}

export class Correlations {
  private readonly kinds: number;
  private readonly classes: number;
  private readonly answered: Int32Array;
  /** `[kind][respondent][word]`: the items that got that response. */
  private readonly given: Int32Array;
  /** `[respondent][other]`: how many items they share. */
  private readonly shared: Float64Array;
  /** `[kind][respondent][other]`: the respondent's responses of that kind, to the items shared. */
  private readonly margins: Int32Array;
  /** For each respondent, the first who answered the same items, and so has the same margins. */
  private readonly twin: Int32Array;
  private readonly matrix: Float64Array;
  private readonly lanczos: Lanczos;

  constructor(
    private readonly panel: MatrixPanel,
    { kinds, classes }: Pick<Layout, 'kinds' | 'classes'>,
  ) {
    const size = panel.respondents.length;
    this.kinds = kinds;
    this.classes = classes;
    this.answered = new Int32Array(size * panel.words);
    this.given = new Int32Array(kinds * size * panel.words);
    this.margins = new Int32Array(kinds * size * size);
    this.matrix = new Float64Array(size * size);
    const starts = this.matrix.map(randomStream('', 'Lanczos'));
    this.lanczos = new Lanczos(size, (index) => starts[index]);
    for (const bit of panel.bits) setBit(this.answered, bit);

    const sharedBy = (first: number, second: number): number =>
      this.overlap(this.answered, first, this.answered, second);
    this.shared = this.matrix.map((_, cell) => sharedBy(Math.floor(cell / size), cell % size));
    this.twin = new Int32Array(size).map((_, row) =>
      panel.respondents.findIndex((_, other) =>
        [row, other].every((one) => sharedBy(one, one) === sharedBy(row, other)),
      ),
    );
  }

  /** @param responses The kind of each of the panel's. */
  eigenvalues(responses: Uint8Array, count: number): number[] {
    return this.lanczos.largest(this.correlate(responses), count, Infinity);
  }

  ratio(responses: Uint8Array): number {
    const { classes } = this;
    const steps = QUICK_STEPS.least + QUICK_STEPS.perClass * classes;
    const leading = this.lanczos.largest(this.correlate(responses), classes + 1, steps);
    return eigenvalueRatio(leading, classes);
  }

  private correlate(responses: Uint8Array): Float64Array {
    const { given, matrix, answered } = this;
    const { bits, respondents } = this.panel;
    const bitsPerKind = answered.length * WORD_BITS;
    given.fill(0);
    for (let index = 0; index < bits.length; index++)
      setBit(given, responses[index] * bitsPerKind + bits[index]);
    this.countMargins();

    const size = respondents.length;
    for (let row = 0; row < size; row++) {
      for (let column = 0; column < row; column++)
        matrix[row * size + column] = matrix[column * size + row] = this.correlation(row, column);
      matrix[row * size + row] = 1;
    }
    return matrix;
  }

  private countMargins(): void {
    const { given, answered, margins, twin } = this;
    const size = twin.length;
    for (let line = 0; line < this.kinds * size; line++) {
      for (let other = 0; other < size; other++) {
        margins[line * size + other] =
          twin[other] < other
            ? margins[line * size + twin[other]]
            : this.overlap(given, line, answered, other);
      }
    }
  }

  /**
   * Pearson's, of the indicators of every kind of response together (Gorodkin's coefficient), over
   * the items that both answered; 0 if either is constant on them.
   */
  private correlation(first: number, second: number): number {
    const { given, margins } = this;
    const size = this.twin.length;
    const shared = this.shared[first * size + second];
    let covariance = 0;
    let firstSpread = shared * shared;
    let secondSpread = firstSpread;
    for (let start = 0; start < this.kinds * size; start += size) {
      const left = margins[(start + first) * size + second];
      const right = margins[(start + second) * size + first];
      covariance +=
        shared * this.overlap(given, start + first, given, start + second) - left * right;
      firstSpread -= left * left;
      secondSpread -= right * right;
    }
    const spread = firstSpread * secondSpread;
    return spread > 0 ? covariance / Math.sqrt(spread) : 0;
  }

  /** How many bits a row of one table shares with a row of another. */
  private overlap(left: Int32Array, leftRow: number, right: Int32Array, rightRow: number): number {
    const { words } = this.panel;
    let count = 0;
    for (let word = 0; word < words; word++)
      count += countBits(left[leftRow * words + word] & right[rightRow * words + word]);
    return count;
  }
}
