import { expect, test } from 'vitest';
import { KINDS } from '../../../bench/support/kinds.js';
import { momentsOf, Residuals, zOf } from '../../../src/checks/patterns/agreement.js';
import { findPattern } from '../../../src/checks/patterns/pattern.js';
import { simulate } from '../../../src/index.js';
import { randomStream } from '../../../src/math/random.js';

const drawn = (kind, count) =>
  Array.from({ length: count }, (_, set) => KINDS[kind](randomStream('test', `${kind} ${set}`)));

// bench/patterns.ts measures the rates. At 92%, under 15 of 20 comes once in 250 times.
test.each([
  ['answers', undefined],
  ['choices', undefined],
  ['choices, confused in pairs', undefined],
  ['guessing', 'guessing'],
  ['marks', 'marks'],
  ['ratings', 'ratings'],
])('%s are mostly seen as %s', (kind, seen) => {
  const found = drawn(kind, 20).filter((data) => findPattern(data)?.kind === seen);
  expect(found.length).toBeGreaterThanOrEqual(15);
});

test('three labels are a scale only if their names are in order too', () => {
  const sets = drawn('ratings, three levels', 20);
  const seenAs = (labels) =>
    sets.filter((data) => findPattern({ ...data, labels })?.kind === 'ratings');
  expect(seenAs(['disagree', 'neutral', 'agree']).length).toBeGreaterThanOrEqual(15);
  expect(seenAs(['safe', 'borderline', 'unsafe'])).toEqual([]);
});

test('among guessers who share a lean, the agreement is standard normal', () => {
  const scores = drawn('guessing', 100).map((data) => zOf(momentsOf(new Residuals(data))));
  const meanOf = (power) => scores.reduce((sum, z) => sum + z ** power, 0) / scores.length;
  expect(Math.abs(meanOf(1))).toBeLessThan(3.5 * Math.sqrt(1 / 100));
  expect(Math.abs(meanOf(2) - 1)).toBeLessThan(3.5 * Math.sqrt(2 / 100));
});

test.each(['rasch', '2pl', '3pl'])(
  'what simulate draws from %s is mostly seen as marks',
  async (model) => {
    const sets = await Promise.all(
      [1, 2, 3, 4, 5].map((seed) => simulate({ model, respondents: 300, items: 24, seed })),
    );
    expect(
      sets.filter(({ responses }) => findPattern(responses)?.kind === 'marks').length,
    ).toBeGreaterThan(3);
  },
);

test.each(['graded', 'gpcm'])('a test by %s is seen as grades, or as ratings', async (model) => {
  const { responses } = await simulate({
    model,
    respondents: 300,
    items: 24,
    discriminationPrior: [1.3, 0.3],
    interceptPrior: [0, 1.5],
    seed: 1,
  });
  expect(['grades', 'ratings']).toContain(findPattern(responses)?.kind);
});
