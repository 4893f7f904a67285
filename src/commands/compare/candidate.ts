/** Cross-validates a fit while its draws are in memory. */
import { crossValidate } from '../../checks/cross-validation/cross-validate.js';
import { traitsOf } from '../../findings/compare/names.js';
import type { Candidate } from '../../findings/compare/ranking.js';
import type { Fitted } from '../steps/stages.js';
import type { CompareOptions } from './options.js';

export async function candidateOf(
  { result, model, run, threads }: Fitted,
  name: string,
  { signal, onProgress }: CompareOptions,
): Promise<Candidate> {
  const validation = await crossValidate(model, run.sample.blocks, {
    threads,
    signal,
    onProgress: (fraction) => onProgress?.({ model: name, phase: 'predicting', fraction }),
  });
  return { result, traits: traitsOf(result), validation };
}
