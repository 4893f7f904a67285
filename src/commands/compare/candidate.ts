/** Cross-validates a fit while its draws are in memory. */
import { crossValidate } from '../../checks/cross-validation/cross-validate.js';
import { traitsOf } from '../../findings/compare/names.js';
import type { Candidate } from '../../findings/compare/ranking.js';
import type { SampledFit } from '../../findings/fit.js';
import type { Context } from '../steps/stages.js';
import type { CompareOptions } from './options.js';

export async function candidateOf(
  { result, chains: { model, run } }: SampledFit,
  { threads, signal }: Context,
  name: string,
  onProgress: CompareOptions['onProgress'],
): Promise<Candidate> {
  const validation = await crossValidate(model, run.sample.blocks, {
    threads,
    signal,
    onProgress: (fraction) => onProgress?.({ model: name, phase: 'predicting', fraction }),
  });
  return { result, traits: traitsOf(result), validation };
}
