/** Reads draws, ours or JAGS's, into the form that a draw from the prior has. */
import { gatherScalar, type DrawBlock, type ScalarKind } from '../../../src/models/draws.js';
import { variableNamed } from '../../../src/models/model.js';
import { stateOfDraw, type DrawLayout } from '../../oracle/extended-state.js';
import type { Populations, PriorDraw } from '../../oracle/extended-prior.js';

/**
 * Visits every draw of every chain.
 *
 * @param categoriesAre Where the layout's categories lie: JAGS gives them among the reals.
 */
export function forEachDraw(
  layout: DrawLayout,
  block: DrawBlock,
  visit: (unknowns: PriorDraw, chain: number, draw: number) => void,
  categoriesAre: ScalarKind = 'categories',
): void {
  const { chains, draws, shape } = block;
  const gather = (kind: ScalarKind): Float32Array[] =>
    Array.from({ length: shape[kind] }, (_, scalar) => {
      const values = new Float32Array(draws * chains);
      gatherScalar([block], kind, scalar, values);
      return values;
    });
  const scalars = { reals: gather('reals'), categories: gather('categories') };
  for (let at = 0; at < draws * chains; at++) {
    const [reals, categories] = [scalars.reals, scalars[categoriesAre]].map((all) =>
      all.map((values) => values[at]),
    );
    const state = stateOfDraw(layout, reals, categories);
    const populations = layout.specification.hierarchical ? populationsOf(layout, reals) : null;
    visit({ state, populations }, at % chains, Math.floor(at / chains));
  }
}

function populationsOf(layout: DrawLayout, reals: readonly number[]): Populations {
  const read = (name: string): number[] => {
    const { offset, size } = variableNamed(layout.reals, name);
    return reals.slice(offset, offset + size);
  };
  const bias = read('biasLocation');
  return {
    abilityLocation: read('abilityLocation'),
    abilityScale: read('abilityScale')[0],
    biasLocation: layout.specification.multipleChoice ? bias : [-bias[0] / 2, bias[0] / 2],
    biasScale: read('biasScale')[0],
    guessRateLocation: read('guessRateLocation')[0],
    guessRateScale: read('guessRateScale')[0],
    difficultyScale: read('difficultyScale')[0],
  };
}
