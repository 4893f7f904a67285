/** Yen's Q (eq. 23): the correlation of two respondents' residuals, over the items that they share. */
import { CELL_LISTS, CheckKernel, type KernelSetup } from '../kernel.js';
import { DrawChecker } from '../share-draws.js';
import type { PairSlots } from './pair-slots.js';

export interface YenSetup extends KernelSetup {
  readonly pairs: PairSlots;
  /** `[draw][pair]`, the data's Q and then the replicate's, in memory that the threads share. */
  readonly correlations: Float64Array;
}

/** What it is given as a draw is a batch of them. */
export class YenCorrelator extends DrawChecker {
  private readonly kernel: CheckKernel;
  private readonly correlations: Float64Array;

  constructor(private readonly setup: YenSetup) {
    super();
    const { cells, sharedCounts, sharedSlots } = setup.pairs;
    this.kernel = new CheckKernel(setup, (routines) => {
      routines.preparePairs(cells.item.length, sharedCounts.length, sharedSlots.length / 2);
    });
    for (const name of ['sharedCounts', 'sharedSlots'] as const)
      this.kernel.write(name, setup.pairs[name]);
    this.correlations = this.kernel.view('correlations', Float64Array, 2 * sharedCounts.length);
  }

  protected checkDraw(batch: number): void {
    const { kernel, correlations } = this;
    const { cells } = this.setup.pairs;
    const draws = kernel.load(batch);
    kernel.forCells(
      cells.item.length,
      (first, count) => {
        for (const name of CELL_LISTS)
          kernel.cells[name].set(cells[name].subarray(first, first + count));
      },
      (first, count) => {
        kernel.routines.findResiduals(first, count);
      },
    );
    draws.forEach((draw, lane) => {
      kernel.routines.correlateAll(lane);
      this.setup.correlations.set(correlations, draw * correlations.length);
    });
  }
}
