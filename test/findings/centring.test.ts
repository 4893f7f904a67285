import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { centre } from '../../src/findings/gcm/centring.js';
import { fit } from '../../src/index.js';
import { sigmoid } from '../../src/math/special.js';

/** Eq. 7, as the paper prints it. */
const knowing = (ability, difficulty) =>
  (ability * (1 - difficulty)) / (ability * (1 - difficulty) + (1 - ability) * difficulty);

const estimates = fc.array(
  fc
    .array(fc.double({ min: -8, max: 8, noNaN: true }), { minLength: 3, maxLength: 3 })
    .map((logits) => logits.map(sigmoid).sort((a, b) => a - b))
    .map(([lower, mean, upper]) => ({ lower, mean, upper })),
  { minLength: 1, maxLength: 12 },
);

function forAllCentred(check) {
  const property = fc.property(estimates, estimates, (abilities, difficulties) => {
    centre(abilities, difficulties);
    check(abilities, difficulties);
  });
  fc.assert(property, { seed: 17 });
}

describe('centring', () => {
  it('leaves every probability of knowing unchanged', () => {
    forAllCentred((abilities, difficulties) => {
      for (const ability of abilities)
        for (const difficulty of difficulties)
          for (const figure of ['lower', 'mean', 'upper'])
            expect(knowing(ability.centered[figure], difficulty.centered[figure])).toBeCloseTo(
              knowing(ability[figure], difficulty[figure]),
              8,
            );
    });
  });

  it('puts the median item at ½', () => {
    forAllCentred((_, difficulties) => {
      const means = difficulties.map(({ centered }) => centered.mean).sort((a, b) => a - b);
      expect(means[Math.ceil(means.length / 2) - 1]).toBe(0.5);
    });
  });

  it('is eq. 17, and keeps a missing bound missing', () => {
    const ability = { mean: 0.7, lower: null, upper: null };
    centre(
      [ability],
      [0.9, 0.2, 0.3].map((mean) => ({ mean, lower: null, upper: null })),
    );
    const c = (0.5 - 0.3) / (0.3 - 0.5 * 0.3);
    const mean = expect.closeTo((0.7 * (1 + c)) / (1 + 0.7 * c), 12);
    expect(ability.centered).toEqual({ mean, lower: null, upper: null });
  });

  it.each(['gcm3', 'gcm2d'])('is in a fit of %s, for ability and difficulty', async (model) => {
    const options = { model, seed: 1, chains: 4, draws: 50 };
    const { items, respondents, baseRate } = await fit('examples/medical.csv', options);
    const median = items.map(({ difficulty }) => difficulty?.mean ?? 0.5).sort((a, b) => a - b)[16];
    const centred = [
      ...respondents.map((r) => r.ability),
      ...items.flatMap((i) => i.difficulty ?? []),
    ];
    for (const estimate of centred)
      for (const figure of ['lower', 'mean', 'upper'])
        expect(estimate.centered[figure]).toBeCloseTo(knowing(estimate[figure], median), 12);
    expect([respondents[0].bias.centered, baseRate.centered]).toEqual([null, null]);
  });
});
