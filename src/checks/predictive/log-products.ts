/** Far enough inside float64's range that no one factor can leave it. */
const LARGEST = 1e150;
const SMALLEST = 1e-150;

/** Running products of any length, without a logarithm for each factor. */
export class LogProducts {
  private readonly products: Float64Array;
  private readonly logs: Float64Array;

  constructor(count: number) {
    this.products = new Float64Array(count).fill(1);
    this.logs = new Float64Array(count);
  }

  multiply(index: number, factor: number): void {
    const product = (this.products[index] *= factor);
    if (product > LARGEST || product < SMALLEST) this.logs[index] = this.take(index);
  }

  /** The product's logarithm. The product starts again from 1. */
  take(index: number): number {
    const log = this.logs[index] + Math.log(this.products[index]);
    this.products[index] = 1;
    this.logs[index] = 0;
    return log;
  }
}
