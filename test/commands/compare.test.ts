import { describe, expect, it } from 'vitest';
import { rankFits } from '../../src/findings/compare/ranking.js';
import { compare, fit, InputError, simulate } from '../../src/index.js';
import { MODEL_NAMES } from '../support/models.js';

const MEDICAL = 'examples/medical.csv';
const SHORT = { seed: 1, chains: 4, draws: 50 };

describe('compare', () => {
  // bench/model-choice.ts measures the rate.
  it.each(MODEL_NAMES)('picks %s, or calls it a tie, on its own 60 × 60 data', async (model) => {
    const { responses } = await simulate({ respondents: 60, items: 60, model, seed: 1 });
    const { choice } = await compare(responses, { ...SHORT, thin: 4, checks: false });
    expect([choice.model, ...choice.ties]).toContain(model);
    expect(choice.ties.length).toBeLessThan(2);
  });

  it('makes the fits that fit makes, with each prior where it belongs', async () => {
    const [biasPrior, difficultyPrior, truth] = [[2, 3], [15, 15], { item1: 1, item2: 0 }];
    const { models } = await compare(MEDICAL, { ...SHORT, biasPrior, difficultyPrior, truth });
    const priors = {
      gcm3: { biasPrior, difficultyPrior },
      gcm2g: { difficultyPrior },
      gcm2d: { biasPrior },
      gcm1: {},
    };
    expect(models.map(({ model }) => model).sort()).toEqual(MODEL_NAMES.toSorted());
    for (const compared of models) {
      const { model } = compared;
      const alone = await fit(MEDICAL, { ...SHORT, ...priors[model], model, truth });
      expect(compared).toMatchObject({ fit: alone.fit, checks: alone.checks, score: alone.score });
      expect(alone.convergence).toMatchObject(compared.convergence);
      expect(compared.dicDifference).toBe(alone.fit.dic - models[0].fit.dic);
    }
  });

  it('can be repeated from the seed that it reports, on any number of threads', async () => {
    const options = { ...SHORT, models: ['gcm1', 'gcm3'] };
    const first = await compare(MEDICAL, { ...options, seed: undefined, threads: 1 });
    const second = await compare(MEDICAL, { ...options, seed: first.seed, threads: 2 });
    expect(second.models).toEqual(first.models);
  });

  it('finds that two-camps.csv has two cultures', async () => {
    const options = {
      ...SHORT,
      warmup: 50,
      draws: 25,
      models: ['gcm1'],
      cultures: [1, 2],
      threads: 1,
    };
    const { choice, models } = await compare('examples/two-camps.csv', options);
    expect(choice).toMatchObject({ model: 'gcm1 with 2 cultures', cultures: 2, ties: [] });
    expect(models[0]).toMatchObject({ variant: 'gcm1', hierarchical: false });
    expect(models.map(({ checks }) => checks.eigenvalueRatio.pValue > 0)).toEqual([true, false]);
  });

  it('gives plain JSON for a single response', async () => {
    const result = await compare([[1]], SHORT);
    expect(JSON.parse(JSON.stringify(result))).toEqual(result);
    expect(result.choice.ties).toHaveLength(3);
  });

  it('says which model it is at, and stops when told', async () => {
    const stop = new AbortController();
    const seen = new Set();
    const onProgress = ({ model, phase }) => {
      seen.add(model);
      if (phase === 'predicting') stop.abort(new Error('enough'));
    };
    const comparing = compare(MEDICAL, { ...SHORT, signal: stop.signal, onProgress });
    await expect(comparing).rejects.toThrow('enough');
    expect([...seen]).toEqual([null, 'gcm3']);
  });

  it.each([
    [{ models: ['gcm3'] }, /nothing to compare it with/],
    [{ models: ['gcm3', 'gcm3'] }, /different models from/],
    [{ cultures: [2, 2] }, /several different ones/],
    [{ cultures: [1, 4] }, /more than the number of respondents/],
    [{ cultures: [1, 2], method: 'smc', chains: undefined }, /`cultures`/],
    [{ cultures: [1, 2], group: ['a', 'a', 'b'] }, /Drop one/],
    [{ models: ['gcm3', 'gcm4'] }, /gcm2d, gcm1.*, not "gcm3","gcm4"/],
    [{ model: 'gcm3' }, /no option "model".*models/],
    [{ models: ['gcm1', 'gcm2g'], biasPrior: [2, 2] }, /`biasPrior` is for a parameter that all/],
    [{ baseRate: 0.5, baseRatePrior: [2, 2] }, /Drop one/],
    [{ truth: { item1: 'maybe' } }, /not one of the labels/],
  ])('refuses %j before any fit', async (options, message) => {
    const onProgress = ({ model }) => expect(model).toBeNull();
    const comparing = compare(MEDICAL, { ...options, onProgress });
    await expect(comparing).rejects.toThrow(message);
    await expect(comparing).rejects.toBeInstanceOf(InputError);
  });
});

describe('the choice', () => {
  const RESPONSES = 400;

  /** Its LOO is `behind` a baseline's, with a paired standard error of about `se`. */
  function candidate(
    model,
    behind,
    se,
    { dic = behind, converged = true, k = 0, codes = [], cultures = 1, modes = 1 } = {},
  ) {
    const loo = Float64Array.from(
      { length: RESPONSES },
      (_, index) => -1 - behind / 2 / RESPONSES + ((-1) ** index * se) / 2 / Math.sqrt(RESPONSES),
    );
    const warnings = codes.map((code) => ({ code, message: `About ${code}.` }));
    const data = { responses: RESPONSES };
    return {
      result: {
        model,
        data,
        fit: { dic, bic: null },
        trust: { reasons: [] },
        convergence: { converged, modes: new Array(modes) },
        warnings,
      },
      traits: { cultures, classes: null, factors: null },
      validation: { loo, waic: loo, fitted: loo, paretoK: loo.map(() => k), draws: 2000 },
    };
  }

  it('is clear when the lead is large and beyond two standard errors', () => {
    const { choice, warnings } = rankFits([candidate('gcm1', 21, 10), candidate('gcm3', 0, 0)]);
    expect(choice).toEqual({
      model: 'gcm3',
      ...{ cultures: 1, classes: null, factors: null },
      criterion: 'loo',
      ties: [],
      reliable: true,
      verdict:
        'Use gcm3: by LOO it predicts clearly better than the next best, gcm1 (21.0 ± 10.0).',
    });
    expect(warnings).toEqual([]);
  });

  it('calls a tie within two standard errors, or under 8, and says where DIC differs', () => {
    const { choice } = rankFits([
      candidate('gcm3', 0, 0),
      candidate('gcm2g', 19, 10),
      candidate('gcm2d', 7, 1, { dic: -1 }),
      candidate('gcm1', 9, 1),
    ]);
    expect(choice.ties).toEqual(['gcm2d', 'gcm2g']);
    expect(choice.verdict).toMatch(
      /too small to tell.*gcm1 is clearly worse. DIC is lowest for gcm2d/,
    );
  });

  it('takes the fewest cultures that nothing clearly beats', () => {
    const rank = (behind) =>
      rankFits([
        candidate('one', behind, 10),
        candidate('two', 5, 1, { cultures: 2 }),
        candidate('three', 0, 0, { cultures: 3, dic: -50, codes: ['empty-culture'] }),
      ]);
    expect(rank(19).choice).toMatchObject({ model: 'one', ties: ['three', 'two'] });
    const { choice, warnings } = rank(40);
    expect(choice).toMatchObject({ model: 'two', cultures: 2, ties: ['three'] });
    expect(choice.verdict).toMatch(
      /^Use two: more cultures do not .* three \(-5.0 ± 1.0\).* one is clearly worse/,
    );
    expect(choice.verdict).not.toMatch(/DIC/);
    expect(warnings).toEqual([]);
  });

  it('expects several modes of too few cultures, and of nothing else', () => {
    const split = { converged: false, modes: 2, codes: ['modes'] };
    const two = candidate('two', 0, 0, { cultures: 2 });
    const { choice, warnings } = rankFits([candidate('one', 90, 5, split), two]);
    expect(choice).toMatchObject({
      reliable: true,
      verdict: expect.stringMatching(/chains of one found/),
    });
    expect(warnings).toEqual([]);
    expect(
      rankFits([candidate('three', 90, 5, { ...split, cultures: 3 }), two]).choice.reliable,
    ).toBe(false);
  });

  it('never prefers a near-constant key', () => {
    const { choice, models } = rankFits([
      candidate('gcm3', -50, 5, { codes: ['constant-key'] }),
      candidate('gcm1', 0, 0),
    ]);
    expect(choice).toMatchObject({ model: 'gcm1', ties: [], reliable: false });
    expect(choice.verdict).toMatch(/key of gcm3 is nearly constant.*--base-rate 0.5/);
    expect(models[1].loo.difference).toBeCloseTo(-50);
  });

  it.each([
    [{ converged: false }, /Do not rely on this yet: gcm3 did not converge/],
    [{ k: 0.8 }, /LOO may flatter gcm3/],
  ])('is unreliable with %j', (trouble, words) => {
    const { choice } = rankFits([candidate('gcm3', 0, 0, trouble), candidate('gcm1', 50, 5)]);
    expect(choice).toMatchObject({ reliable: false, verdict: expect.stringMatching(words) });
  });

  it('gives each warning once, with its models unless it is for all, and misfit only of the chosen', () => {
    const { warnings } = rankFits([
      candidate('gcm3', 0, 0, { codes: ['all', 'poor-fit'] }),
      candidate('gcm1', 50, 5, { codes: ['all', 'one', 'poor-fit'], k: 0.8 }),
    ]);
    expect(warnings).toEqual([
      { code: 'all', message: 'About all.' },
      { code: 'poor-fit', message: 'gcm3: About poor-fit.' },
      { code: 'one', message: 'gcm1: About one.' },
      { code: 'pareto-k', message: expect.stringContaining('400 under gcm1') },
    ]);
  });
});
