import { readFileSync } from 'node:fs';
import { labelCount, NO, YES, type Responses } from '../../src/data/responses.js';
import { jagsResponses, type JagsProgram } from './jags.js';
import { repositoryPath } from './processes.js';

/**
 * Keys start at the majority vote, which spares JAGS the search for them.
 *
 * @param fixedBaseRate `null` when the base rate is learned.
 */
export function gcm3Program(data: Responses, fixedBaseRate: number | null): JagsProgram {
  const { byItem, items } = data;
  return {
    model: readFileSync(repositoryPath('bench/support/gcm3.jags'), 'utf8'),
    data: { ...jagsResponses(data), ...(fixedBaseRate !== null && { baseRate: fixedBaseRate }) },
    start: {
      key: items.map((_, item) =>
        labelCount(byItem, item, YES) > labelCount(byItem, item, NO) ? YES : NO,
      ),
    },
  };
}
