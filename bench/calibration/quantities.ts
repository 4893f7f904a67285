/** The functions of the parameters and the data whose ranks are tested. */
import type { Responses } from '../../src/data/responses.js';
import { logitLogDensity } from '../../src/models/beta-prior.js';
import {
  GCM_VARIANTS,
  type GcmSpecification,
  type GcmState,
} from '../../src/models/gcm/specification.js';
import { deviance } from '../oracle/gcm.js';

/** A replicate gives one value of each, so that a quantity's ranks are independent. */
export type Quantity = (state: GcmState, data: Responses, replicate: number) => number;

export function quantitiesOf(specification: GcmSpecification): Map<string, Quantity> {
  const { freeBias, freeDifficulty } = GCM_VARIANTS[specification.name];
  const free: ('ability' | 'bias' | 'difficulty')[] = ['ability'];
  if (freeBias) free.push('bias');
  if (freeDifficulty) free.push('difficulty');

  const quantities = new Map<string, Quantity>();
  for (const name of [...free, 'key'] as const) {
    // Respondents and items take turns. A sum shows errors that are small in each, but shared.
    quantities.set(name, (state, _, replicate) => state[name][replicate % state[name].length]);
    quantities.set(`sum of ${name}`, (state) => sumOver(state[name], (value) => value));
  }
  if (specification.fixedBaseRate === null) quantities.set('base rate', (state) => state.baseRate);

  // Without this one, a sampler that ignored the data would pass.
  quantities.set('log-likelihood', (state, data) => -deviance(data, state) / 2);
  quantities.set('log prior', (state) =>
    sumOver(free, (name) =>
      sumOver(state[name], (value) => logitLogDensity(specification.priors[name], value)),
    ),
  );
  return quantities;
}

function sumOver<Value>(values: ArrayLike<Value>, term: (value: Value) => number): number {
  return Array.from(values).reduce((total, value) => total + term(value), 0);
}
