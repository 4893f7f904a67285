/** Sweeps on data large enough to need segments and a tree of totals. */
import { describe, expect, test } from 'vitest';
import { logit } from '../../../src/math/special.js';
import { variableNamed } from '../../../src/models/model.js';
import { deviance } from '../../../bench/oracle/gcm.js';
import { hasAdapter } from '../../support/adapter.js';
import { withEngine } from '../../support/engines.js';
import { drawsOf, sampleOn, simulatedModel, specificationOf } from '../../support/models.js';

describe.skipIf(!hasAdapter)('long lines on webgpu', () => {
  test.each([
    ['gcm3', 4200, 3],
    ['gcm2d', 3, 4200],
  ])('%s on %i × %i adds up every unit', async (name, respondents, items) => {
    const model = simulatedModel(specificationOf(name), respondents, items);
    const run = { chains: 2, superchainSize: 1, warmup: 0, draws: 4 };
    const { blocks } = await withEngine('webgpu', {}, (engine) => sampleOn(engine, model, run));
    const last = (kind, scalar) => drawsOf(blocks, kind, scalar).at(-1);
    const values = (variable, length) => {
      const { offset, size } = variableNamed(model.reals, variable);
      return Array.from({ length }, (_, unit) => (size > 0 ? last('reals', offset + unit) : 0.5));
    };
    const key = Array.from({ length: items }, (_, item) => last('categories', item));
    const expected = deviance(model.data, {
      ability: values('ability', respondents).map(logit),
      bias: values('bias', respondents).map(logit),
      difficulty: values('difficulty', items).map(logit),
      key,
      baseRate: 0,
    });
    // Rounding the draws to float32 moves each of 12,600 terms by under 10⁻⁵; a lost unit is 1 or so.
    expect(Math.abs(values('deviance', 1)[0] - expected)).toBeLessThan(0.126);

    const share = (1 + key.reduce((sum, each) => sum + each)) / (2 + items);
    const spread = Math.sqrt((share * (1 - share)) / (3 + items));
    expect(Math.abs(values('baseRate', 1)[0] - share)).toBeLessThan(4 * spread);
  });
});
