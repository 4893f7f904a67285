import { expect, test } from 'vitest';
import { KINDS } from '../../../bench/support/kinds.js';
import { Residuals, zOf } from '../../../src/estimators/screen/agreement.js';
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
  const scores = drawn('guessing', 100).map((data) => zOf(new Residuals(data).moments()));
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

test('a part of a large table shows its kind, and the camps are those of the whole', async () => {
  const shape = { respondents: 4000, items: 30, seed: 1 };
  const [answers, marks, camps] = await Promise.all(
    [{}, { model: '2pl' }, { cultures: 2, abilityPrior: [6, 2] }].map((own) =>
      simulate({ ...shape, ...own }),
    ),
  );
  expect(findPattern(answers.responses)).toBeNull();
  expect(findPattern(marks.responses)).toEqual({ kind: 'marks' });
  const found = findPattern(camps.responses).camps;
  const alike = camps.respondents.filter(({ culture }, at) => culture - 1 === found[at]).length;
  expect(Math.max(alike, 4000 - alike)).toBeGreaterThan(0.9 * 4000);
});
