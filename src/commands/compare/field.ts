/** The fits that are compared. They come one at a time, so that only one's draws are in memory. */
import { crossValidate } from '../../checks/cross-validation/cross-validate.js';
import { traitsOf } from '../../findings/compare/names.js';
import type { Candidate } from '../../findings/compare/ranking.js';
import type { ModelFit } from '../../findings/fit.js';
import type { Warning } from '../../platform/errors.js';
import type { Context } from '../steps/stages.js';
import type { CompareOptions } from './options.js';

export class Field {
  /** Without their draws. */
  readonly fits: (ModelFit & Pick<Candidate, 'traits'>)[] = [];
  /** Those of MCMC, cross-validated. */
  readonly candidates: Candidate[] = [];
  readonly warnings: Warning[] = [];

  constructor(private readonly onProgress: CompareOptions['onProgress']) {}

  keep(fit: ModelFit): void {
    this.fits.push({ ...fit, traits: traitsOf(fit.result) });
  }

  /** @param name What progress calls it. */
  async add(
    { chains, ...fit }: ModelFit,
    name: string,
    { threads, signal }: Context,
  ): Promise<void> {
    this.keep(fit);
    if (!chains) return;
    const validation = await crossValidate(chains.model, chains.run.sample.blocks, {
      threads,
      signal,
      onProgress: (fraction) => this.onProgress?.({ model: name, phase: 'predicting', fraction }),
    });
    this.candidates.push({ result: fit.result, traits: traitsOf(fit.result), validation });
  }
}
