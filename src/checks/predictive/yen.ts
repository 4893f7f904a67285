/** Yen's Q (eq. 23): the correlation of two respondents' residuals, over the items that they share. */
import { CheckKernel, type KernelSetup } from '../kernel.js';
import { DrawChecker } from '../share-draws.js';
import type { Subsample } from './draw-keys.js';
import type { PairSlots } from './pair-slots.js';

export interface YenSetup extends KernelSetup {
  readonly subsample: Subsample;
  readonly pairs: PairSlots;
  /** `[draw][pair]`, the data's Q and then the replicate's, in memory that the threads share. */
  readonly correlations: Float64Array;
}

export class YenCorrelator extends DrawChecker {
  private readonly kernel: CheckKernel;
  private readonly correlations: Float64Array;

  constructor(private readonly setup: YenSetup) {
    super();
    const { slots, sharedCounts, sharedSlots } = setup.pairs;
    this.kernel = new CheckKernel(setup, setup.pairs, (routines) => {
      routines.preparePairs(slots, sharedCounts.length, sharedSlots.length / 2);
    });
    for (const name of ['slotCells', 'sharedCounts', 'sharedSlots'] as const)
      this.kernel.write(name, setup.pairs[name]);
    this.correlations = this.kernel.view('correlations', Float64Array, 2 * sharedCounts.length);
  }

  protected checkDraw(draw: number): void {
    const { kernel, correlations } = this;
    kernel.distribution.load(draw);
    kernel.forCells('findResiduals', this.setup.subsample.keys[draw]);
    kernel.routines.correlateAll();
    this.setup.correlations.set(correlations, draw * correlations.length);
  }
}
