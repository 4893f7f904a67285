import { describe, expect, test } from 'vitest';
import { runFit } from '../../src/commands/fit.js';
import { constantEstimateWarnings } from '../../src/findings/constant-key.js';
import { fit, simulate, startFilter } from '../../src/index.js';
import { randomStream } from '../../src/math/random.js';
import { logit } from '../../src/math/special.js';
import { BRIEF, responsesOf, rowsOf, RUN, truthOf } from './helpers.js';

describe('a hard task, on which respondents lean to Yes', async () => {
  const set = await simulate({
    respondents: 20,
    items: 60,
    abilityPrior: [1, 6],
    biasPrior: [6, 2],
    seed: 3,
  });
  const truth = truthOf(set);
  const codes = ({ warnings }) => warnings.map(({ code }) => code);

  test('gets about the key of a base rate of ½, unless a prior is stated', async () => {
    const [own, half, stated] = await Promise.all(
      [{}, { baseRate: 0.5 }, { baseRatePrior: [1, 1] }].map((prior) =>
        fit(set.responses, { ...RUN, ...prior, truth }),
      ),
    );
    expect(codes(own)).toContain('priors-fitted');
    expect(own.score.correct).toBeGreaterThan((half.score.correct + stated.score.correct) / 2);
    expect(codes(stated)).not.toContain('priors-fitted');
    expect(logit(stated.baseRate.mean)).toBeGreaterThan(2);
  });

  test.each([{ method: 'jml' }, { method: 'anneal' }, { method: 'em', model: 'dawid-skene' }])(
    'is neither constant nor sure by %j',
    async (run) => {
      const { items } = await fit(set.responses, { ...BRIEF, ...run, starts: 2 });
      const sure = items.filter(({ answer, probabilities }) => probabilities[answer] > 0.99);
      expect(items.filter(({ answer }) => answer === '1').length).toBeLessThan(0.8 * items.length);
      expect(sure.filter(({ id, answer }) => answer !== truth[id]).length).toBeLessThan(3);
    },
  );

  test.each([
    ['each respondent has few responses', { respondents: 200, items: 300, density: 0.025 }],
    ['a part of the items is tried first', { respondents: 100, items: 2500, density: 0.04 }],
  ])('does so where %s', async (_, shape) => {
    const sparse = await simulate({ ...shape, abilityPrior: [1, 6], biasPrior: [6, 2], seed: 2 });
    const { baseRate } = await fit(sparse.responses, { ...BRIEF, method: 'em', starts: 2 });
    expect(baseRate.mean).toBeLessThan(0.7);
  });

  test('does so in a live filter too', async () => {
    const filter = await startFilter({ items: 60, particles: 64, seed: 1, threads: 1 });
    for (const [id, row] of rowsOf(set.responses).entries()) await filter.add(id, row);
    const result = await filter.result().finally(() => filter.close());
    expect(codes(result)).toContain('priors-fitted');
    expect(result.baseRate.mean).toBeLessThan(0.65);
  });

  test('does so among four labels', async () => {
    const random = randomStream('1', 'lean');
    const draw = () => Math.floor(4 * random());
    const [key, ease] = [draw, () => random() ** 4].map((each) => Array.from({ length: 80 }, each));
    const guess = () => (random() < 0.6 ? 0 : draw());
    const rows = Array.from({ length: 20 }, () =>
      key.map((label, item) => (random() < ease[item] ? label : guess())),
    );
    const result = await fit({ ...responsesOf(rows, [...'abcd']), multipleChoice: true }, RUN);
    expect(codes(result)).toContain('priors-fitted');
    expect(result.baseRateByLabel.a.mean).toBeLessThan(0.5);
  });

  test('does not cost a rare answer among weak respondents as much as an even rate would', async () => {
    const correct = [0, 0, 0];
    for (let seed = 1; seed <= 4; seed++) {
      const weak = { respondents: 20, items: 60, abilityPrior: [1, 5], baseRate: 0.1 };
      const rare = await simulate({ ...weak, seed });
      const run = { ...BRIEF, method: 'em', starts: 2, truth: truthOf(rare) };
      for (const [at, prior] of [{}, { baseRate: 0.5 }, { baseRatePrior: [1, 1] }].entries()) {
        const result = await fit(rare.responses, { ...run, ...prior });
        expect(codes(result)).not.toContain('base-rate-held');
        correct[at] += result.score.correct;
      }
    }
    const [own, half, stated] = correct;
    expect(own).toBeGreaterThan((half + stated) / 2);
  });

  test('does so where a few who hardly vary hide how alike the biases are', async () => {
    const random = randomStream('1', 'constant');
    const key = Array.from({ length: 1000 }, () => Number(random() < 0.5));
    const rows = Array.from({ length: 60 }, (_, row) => {
      const [ability, lean] = [0.1 + 0.4 * random(), 0.7 + 0.2 * random()];
      const bias = [0.01, 0.99, 0.99][row % 20] ?? lean;
      const answer = (label) => (random() < ability ? label : Number(random() < bias));
      return key.map((label) => (random() < 0.08 ? answer(label) : null));
    });
    const truth = Object.fromEntries(key.map((label, item) => [`q${item}`, String(label)]));
    const [own, stated] = await Promise.all(
      [{}, { baseRatePrior: [1, 1] }].map((prior) =>
        fit(responsesOf(rows), { ...RUN, ...prior, truth }),
      ),
    );
    expect(own.score.accuracy).toBeGreaterThan(own.score.majority.accuracy);
    const reason = own.trust.reasons.find(({ code }) => code === 'priors-fitted');
    expect(reason.isDecisive).toBe(false);
    expect(codes(stated)).toContain('constant-key');
  });

  test('keeps a rare answer that may be a lean, and is not sure of it', async () => {
    const random = randomStream('1', 'alike');
    const key = Array.from({ length: 200 }, (_, item) => Number(item % 8 === 0));
    const rows = Array.from({ length: 15 }, () =>
      key.map((label) => (random() < 0.72 ? label : 1 - label)),
    );
    const { items, trust } = await fit(responsesOf(rows), RUN);
    expect(trust.reasons.map(({ code }) => code)).toContain('base-rate-in-doubt');
    for (const { answer, probabilities, modelProbabilities } of items) {
      expect(modelProbabilities[answer]).toBeGreaterThanOrEqual(0.5);
      expect(probabilities[answer]).toBeLessThan(0.99);
    }
    expect(items.filter(({ answer }, item) => Number(answer) === key[item]).length).toBeGreaterThan(
      180,
    );
  });

  test('is warned of where unsure answers all go against the votes, and not where they follow them', async () => {
    const shape = { respondents: 20, items: 100, model: 'gcm1', seed: 1 };
    const rare = await simulate({ ...shape, baseRate: 0.05 });
    const { model } = (await runFit(rare.responses, RUN)).chains;
    const warned = (yes) => constantEstimateWarnings(model, new Float64Array(100).fill(yes)).length;
    expect([warned(0.7), warned(0.3)]).toEqual([1, 0]);
  });

  test.each([1, 2, 3])(
    'is told from a rare answer among workers without biases (%i)',
    async (seed) => {
      const shape = { respondents: 50, items: 1000, density: 0.08, model: 'gcm1', seed };
      const log = await simulate({ ...shape, abilityPrior: [2, 2], baseRate: 0.08 });
      const result = await fit(log.responses, { ...RUN, truth: truthOf(log) });
      expect(codes(result)).not.toContain('priors-fitted');
      expect(result.score.accuracy).toBeGreaterThan(result.score.majority.accuracy);
    },
  );

  test('is told from a rare answer that respondents know', async () => {
    const rare = await simulate({
      respondents: 20,
      items: 60,
      abilityPrior: [4, 2],
      baseRate: 0.1,
      seed: 1,
    });
    expect((await fit(rare.responses, RUN)).baseRate.mean).toBeLessThan(0.25);
  });
});
