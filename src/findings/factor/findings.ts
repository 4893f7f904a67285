/** What a factor model's estimates say of each factor. */
import type { FactorSpecification } from '../../models/factor/specification.js';
import type { Evidence } from '../assemble.js';
import { fixedAt } from '../estimates.js';
import type { Estimate, ModelResult } from '../result.js';
import type { FactorResult } from './result.js';

export function addFactorFindings(
  plain: ModelResult,
  { model: { data } }: Evidence,
  spec: FactorSpecification,
): void {
  const result = plain as FactorResult;
  const { items, parameters } = result;
  const correlation = (first: number, second: number): Estimate => {
    const [low, high] = [Math.min(first, second), Math.max(first, second)];
    if (low === high) return fixedAt(1);
    return parameters.correlations?.[(high * (high - 1)) / 2 + low] ?? fixedAt(0);
  };
  result.factors = spec.factors.map((id, at) => {
    const correlations = spec.factors.map((_, other) => correlation(at, other));
    let sum = 0;
    for (const { loadings } of items)
      for (const [other, { mean }] of correlations.entries())
        sum += loadings[at].mean * mean * loadings[other].mean;
    return { id, explained: sum / items.length, correlations };
  });
  result.rotation = spec.rotation ?? null;
  result.groups = data.groups ? [...data.groups.names] : null;
  result.standardisation = { centres: [...spec.centres], scales: [...spec.scales] };
  result.fitIndices = null;
  result.parallelAnalysis = null;
}
