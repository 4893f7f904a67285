/** Yen's Q (eq. 23): the correlation of two respondents' residuals, over the items that they share. */
import { NO, YES, type Lines } from '../../data/responses.js';
import { Odds, type Subsample } from './odds.js';
import type { PairSlots } from './pair-slots.js';
import { uniformAt } from './uniform.js';

export interface YenSetup {
  readonly module: WebAssembly.Module;
  readonly subsample: Subsample;
  readonly byRespondent: Lines;
  readonly items: number;
  readonly pairs: PairSlots;
  /** `[draw][pair]`, the data's Q and then the replicate's, in memory that the threads share. */
  readonly correlations: Float64Array;
}

type KernelArray = 'residuals' | 'sharedSlots' | 'sharedCounts' | 'correlations';

/** The exports of `kernels/simd/pairs`. */
interface Kernel extends Record<KernelArray, { readonly value: number }> {
  prepare(slots: number, pairs: number, sharedItems: number): void;
  correlateAll(): void;
}

export class YenCorrelator {
  private readonly kernel: Kernel;
  private readonly odds: Odds;
  /** For each slot, in the data and the replicate: whether it is right, less its chance of that. */
  private readonly residuals: Float64Array;
  private readonly correlations: Float64Array;

  constructor(private readonly setup: YenSetup) {
    const { slots, sharedCounts, sharedSlots } = setup.pairs;
    const memory = new WebAssembly.Memory({ initial: 1 });
    const kernel = new WebAssembly.Instance(setup.module, { env: { memory } })
      .exports as unknown as Kernel;
    kernel.prepare(slots, sharedCounts.length, sharedSlots.length / 2);
    const { buffer } = memory;
    new Uint32Array(buffer, kernel.sharedCounts.value).set(sharedCounts);
    new Uint32Array(buffer, kernel.sharedSlots.value).set(sharedSlots);

    this.kernel = kernel;
    this.odds = new Odds(setup.byRespondent.count, setup.items);
    this.residuals = new Float64Array(buffer, kernel.residuals.value, 2 * slots);
    this.correlations = new Float64Array(
      buffer,
      kernel.correlations.value,
      2 * sharedCounts.length,
    );
  }

  check(firstDraw: number, count: number): void {
    for (let draw = firstDraw; draw < firstDraw + count; draw++) {
      this.odds.load(this.setup.subsample, draw);
      this.findResiduals(draw);
      this.kernel.correlateAll();
      this.setup.correlations.set(this.correlations, draw * this.correlations.length);
    }
  }

  private findResiduals(draw: number): void {
    const { residuals } = this;
    const { ability, difficulty, guess, key } = this.odds;
    const { starts, others } = this.setup.byRespondent;
    const { keys } = this.setup.subsample;
    let lane = 0;
    for (const respondent of this.setup.pairs.respondents) {
      const guessNo = guess[NO][respondent];
      const guessYes = guess[YES][respondent];
      const firstYes = starts[2 * respondent + YES];
      for (let index = starts[2 * respondent]; index < starts[2 * respondent + 2]; index++) {
        const item = others[index];
        const guesses = difficulty[item] / (ability[respondent] + difficulty[item]);
        const wrong = guesses * (key[item] * guessNo + (1 - key[item]) * guessYes);
        residuals[lane++] = wrong - (Number(index >= firstYes) ^ key[item]);
        residuals[lane++] = wrong - Number(uniformAt(keys, draw, index) < wrong);
      }
    }
  }
}
