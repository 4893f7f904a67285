import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { rankFits } from '../../../src/findings/compare/ranking.js';
import { crossValidate } from '../../../src/checks/cross-validation/cross-validate.js';
import { createGcmModel } from '../../../src/models/gcm/model.js';
import { Threads } from '../../../src/platform/threads.js';
import { responsesOf, specificationOf } from '../../support/models.js';
import { blockOf } from './support.js';

const { unit, responses, models } = JSON.parse(readFileSync('test/fixtures/loo/case.json', 'utf8'));
const data = responsesOf(responses.length, responses[0].length, (i, k) => responses[i][k]);

const candidates = await Promise.all(
  models.map(async ({ name, fixedBaseRate, counts }) => {
    const model = createGcmModel(data, specificationOf(name, { fixedBaseRate }));
    const block = blockOf(model, counts[0].length, (at, draw) => counts[at]?.[draw] * unit);
    return {
      result: {
        model: name,
        data: { responses: data.count },
        fit: {},
        warnings: [],
        trust: { reasons: [] },
      },
      traits: { variant: name, cultures: 1, hierarchical: false },
      validation: await crossValidate(model, [block], { threads: new Threads(1) }),
    };
  }),
);

// Odds are held in float32, so a term is good to about 1e-7, and the sums and k to some less.
const near = (value) => expect.closeTo(value, 5);

describe.each(models.map((model, index) => [model.name, model, candidates[index].validation]))(
  "%s beside R's loo package",
  (name, expected, validation) => {
    it.each(['loo', 'waic', 'paretoK'])("has each response's %s", (figure) => {
      expect([...validation[figure]]).toEqual(expected.pointwise[figure].map(near));
    });

    it('has the totals, the differences and their standard errors', () => {
      const ranked = rankFits(candidates).models.find(({ model }) => model === name);
      for (const criterion of ['loo', 'waic'])
        for (const [figure, value] of Object.entries(expected[criterion]))
          expect(ranked[criterion][figure], `${criterion} ${figure}`).toEqual(near(value));
      expect(ranked.loo.paretoK.above).toBe(expected.highParetoK);
    });
  },
);
