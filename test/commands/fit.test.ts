import { describe, expect, test } from 'vitest';
import { fit } from '../../src/commands/fit.js';
import { ENGINE_NAMES } from '../../src/engines/registry.js';
import { InputError } from '../../src/platform/errors.js';
import { hasAdapter } from '../support/adapter.js';
import { MEDICAL_EXACT, simulatedModel, specificationOf } from '../support/models.js';

const MEDICAL = 'examples/medical.csv';
const brief = { seed: 1, chains: 12, warmup: 40, draws: 30, checks: false };
const codes = (result) => result.warnings.map(({ code }) => code);

describe('a default fit', () => {
  test('of medical.csv converges on the exact posterior', async () => {
    const exact = MEDICAL_EXACT[4];
    const result = await fit(MEDICAL, { seed: 1 });
    expect(result.convergence).toMatchObject({
      converged: true,
      stoppedBy: 'converged',
      chains: 256,
      superchains: 16,
      modes: [{ chains: 256 }],
      stuckChains: [],
    });
    expect(result.convergence.chainTable[16]).toMatchObject({ chain: 17, superchain: 2, mode: 1 });
    expect(result.warnings).toEqual([]);
    expect(result.engine.name).toBe('simd');
    expect(result.respondents.map(({ id }) => id)).toEqual(['professor', 'actor', 'student']);

    // The reported Monte Carlo error must cover the real one. The reference is good to 0.003.
    const pairs = [
      ...result.respondents.flatMap(({ ability, bias }, index) => [
        [ability, exact.ability[index]],
        [bias, exact.bias[index]],
      ]),
      ...result.items.map(({ difficulty }, index) => [difficulty, exact.difficulty[index]]),
      [result.baseRate, exact.baseRate],
    ];
    for (const [{ mean, mcse }, expected] of pairs)
      expect(Math.abs(mean - expected)).toBeLessThan(4 * mcse + 0.003);
    expect(result.items.map(({ answer }) => answer)).toEqual(
      exact.probabilityYes.map((yes) => (yes > 0.5 ? '1' : '0')),
    );
    expect(Math.abs(result.fit.devianceAtEstimate - exact.devianceAtEstimate)).toBeLessThan(0.5);
    expect(JSON.parse(JSON.stringify(result))).toEqual(result);
  });

  test('of two-camps.csv stops early, finds both modes and names the camps', async () => {
    const result = await fit('examples/two-camps.csv', { seed: 1, checks: false });
    const { converged, stoppedBy, modes } = result.convergence;
    expect([converged, stoppedBy]).toEqual([false, 'modes']);
    expect(codes(result)).toEqual(expect.arrayContaining(['not-converged', 'multiple-modes']));
    const [first, second] = modes;
    expect(first.chains + second.chains).toBeGreaterThan(240);
    expect(result.trust.advice).toMatch('--cultures 2');
    const camp = (letter) => Array.from({ length: 20 }, (_, index) => `${letter}${index + 1}`);
    expect([first.camp, second.camp].sort()).toEqual([camp('a'), camp('b')]);
    expect(first.items).toHaveLength(27);
    expect(first.items.every(({ answer }, index) => answer !== second.items[index].answer)).toBe(
      true,
    );
  });

  test('goes on past its first sample when that is not enough', async () => {
    const { convergence } = await fit(MEDICAL, { seed: 1, chains: 1, checks: false });
    expect(convergence).toMatchObject({ converged: true, superchains: 1, maxNestedRhat: null });
    expect(convergence.verdict).toMatch(/one starting point/);
    expect(convergence.draws * convergence.thin).toBeGreaterThan(8000);
  });
});

test.for(ENGINE_NAMES)(
  '%s gives the same result for a seed, whatever the threads',
  async (engine, { skip }) => {
    skip(engine.endsWith('webgpu') && !hasAdapter);
    const [one, three] = [
      await fit(MEDICAL, { ...brief, engine, threads: 1 }),
      await fit(MEDICAL, { ...brief, engine, threads: 3 }),
    ];
    expect(one.engine.name).toBe(engine);
    expect({ ...three, seconds: null }).toEqual({ ...one, seconds: null });
  },
);

test('a run with no seed reports one that repeats it', async () => {
  const first = await fit(MEDICAL, { ...brief, seed: undefined });
  expect((await fit(MEDICAL, { ...brief, seed: first.seed })).items).toEqual(first.items);
});

test('auto never takes a software adapter, however big the job', async () => {
  const { data } = simulatedModel(specificationOf('gcm3'), 10, 10);
  const { engine } = await fit(data, {
    seed: 1,
    warmup: 1e8,
    timeLimit: 0.5,
    chains: 64,
    checks: false,
  });
  expect(engine.device).not.toMatch(/software/);
});

test('draws that do not fit in memory are accumulated, to the same means', async () => {
  const options = { seed: 1, chains: 16, superchainSize: 4, draws: 3001, checks: false };
  const [kept, streamed] = [
    await fit(MEDICAL, options),
    await fit(MEDICAL, { ...options, memory: 1 }),
  ];
  expect([codes(kept), codes(streamed)]).toEqual([[], ['draws-not-kept']]);
  expect(streamed.items.map((item) => item.probabilities)).toEqual(
    kept.items.map((item) => item.probabilities),
  );
  const estimates = (result) => [
    ...result.items.map((item) => item.difficulty),
    ...result.respondents.map((each) => each.ability),
  ];
  estimates(streamed).forEach((estimate, index) => {
    const expected = estimates(kept)[index];
    for (const name of ['mean', 'sd', 'nestedRhat'])
      expect(estimate[name], name).toBeCloseTo(expected[name], 6);
    // From 32 batch means, the error's own relative error is 1 / √62.
    expect(Math.abs(estimate.mcse / expected.mcse - 1)).toBeLessThan(4 / Math.sqrt(62));
    expect(Math.abs(estimate.rhat - expected.rhat)).toBeLessThan(0.02);
    expect(Math.abs(estimate.median - expected.median)).toBeLessThan(0.2 * expected.sd);
  });
});

test('a time limit ends the run with an honest verdict', async () => {
  const { convergence } = await fit(MEDICAL, {
    ...brief,
    chains: 1024,
    draws: 5000,
    thin: 1000,
    timeLimit: 0.3,
  });
  expect(convergence).toMatchObject({ converged: false, stoppedBy: 'time-limit' });
  expect(convergence.verdict).toMatch(/--time-limit/);
});

test('a signal stops the fit, and progress goes through its phases', async () => {
  const controller = new AbortController();
  const phases = new Set();
  const onProgress = ({ phase }) => {
    phases.add(phase);
    if (phase === 'sampling') controller.abort(new Error('enough'));
  };
  await expect(
    fit(MEDICAL, { ...brief, threads: 2, signal: controller.signal, onProgress }),
  ).rejects.toThrow('enough');
  expect([...phases]).toEqual(['reading', 'warmup', 'sampling']);
});

test('what a model fixes is null, and a tied majority too', async () => {
  const result = await fit(
    [
      [1, 0],
      [1, 1],
      [1, null],
    ],
    { ...brief, model: 'gcm1', baseRate: 0.5 },
  );
  expect(result.items[1]).toMatchObject({
    id: '2',
    majority: null,
    difficulty: null,
    responses: 2,
  });
  expect([
    result.respondents[0].bias,
    result.baseRate,
    result.convergence.acceptance.items,
  ]).toEqual([null, null, null]);
});

test.each([
  ['one respondent', [[1, 0, 1]]],
  ['one item', [[1], [1], [0]]],
  [
    'unanimous data',
    [
      [1, 1],
      [1, 1],
    ],
  ],
  [
    '5,000 voters on one item',
    Array.from({ length: 5000 }, (_, voter) => [voter % 3 === 0 ? 0 : 1]),
  ],
])('%s gives finite results', async (_, matrix) => {
  const result = await fit(matrix, { ...brief, chains: 4 });
  const figures = [
    result.fit.dic,
    ...result.items.map((item) => item.probabilities['1']),
    ...result.respondents.map(({ ability }) => ability.mean),
  ];
  expect(figures.every(Number.isFinite)).toBe(true);
});

test('a prior with real mass beyond the bound is warned of', async () => {
  expect(codes(await fit(MEDICAL, { ...brief, biasPrior: [0.1, 0.1] }))).toContain(
    'prior-beyond-bound',
  );
  expect(codes(await fit(MEDICAL, { ...brief, biasPrior: [0.5, 0.5] }))).not.toContain(
    'prior-beyond-bound',
  );
});

test('mixed responses that a constant key explains get a verdict that names --base-rate 0.5', async () => {
  // Every answer is Yes and nearly every guess is No, so the responses only show who says Yes to what.
  const { data } = simulatedModel(
    specificationOf('gcm3', { fixedBaseRate: 0.999999, bias: { alpha: 1, beta: 30 } }),
    40,
    80,
  );
  const result = await fit(data, {
    ...brief,
    // It gives the base rate the push that a large data set would.
    baseRatePrior: [1000, 1],
    chains: 8,
    superchainSize: 1,
    warmup: 300,
    draws: 100,
    thin: 10,
  });
  expect(codes(result)).toContain('constant-key');
  expect(result.trust.usable).toBe(false);
});

test.each([100, 600])(
  'a long visit to a tail by one of 1,024 chains of %i draws is not being stuck',
  async (draws) => {
    const { convergence } = await fit(MEDICAL, { seed: 1, chains: 1024, draws, checks: false });
    expect(convergence.stuckChains).toEqual([]);
  },
);

test('a key that only leans one way is not taken for a constant one', async () => {
  expect(
    codes(await fit(MEDICAL, { ...brief, model: 'gcm2g', chains: 64, draws: 200 })),
  ).not.toContain('constant-key');
});

test('a tight prior on one side leaves its proposals working', async () => {
  const { convergence } = await fit(MEDICAL, { ...brief, warmup: 300, abilityPrior: [1e4, 1e4] });
  expect(convergence.acceptance.respondents).toBeGreaterThan(0.3);
});

test('a time limit that cannot be kept says so, and skips the checks', async () => {
  const result = await fit(MEDICAL, { ...brief, checks: true, timeLimit: 1e-3 });
  expect(result.checks).toBeNull();
  expect(codes(result)).toEqual(expect.arrayContaining(['checks-cut', 'time-limit-passed']));
  expect(result.warnings.at(-1).message).toMatch(/0.001 is too short to be kept.*it took/);
  expect(result.trust.reasons.find(({ code }) => code === 'not-checked').message).toMatch(
    /time-limit/,
  );
});

test('a time limit leaves a full set of kept draws, however many were planned', async () => {
  const result = await fit(MEDICAL, {
    seed: 1,
    chains: 4,
    draws: 1e8,
    timeLimit: 1,
    memory: 1,
    checks: false,
  });
  const { lower, upper } = result.respondents[0].ability;
  // The exact interval is about 0.05 to 0.86; 1,000 draws or more put its ends within 0.1.
  expect([lower < 0.15, upper > 0.76]).toEqual([true, true]);
});

test('a time limit that allows no draw is an error, and one that cuts warm-up is warned of', async () => {
  await expect(fit(MEDICAL, { ...brief, thin: 1e6, timeLimit: 0.05 })).rejects.toThrow(
    /before the first draw/,
  );
  expect(codes(await fit(MEDICAL, { ...brief, warmup: 1e6, timeLimit: 0.05 }))).toContain(
    'warmup-cut',
  );
});

test.each([
  [{ chains: 4097 }, /--chains must be a whole number from 1 to 4096/],
  [{ baseRate: 1 }, /--base-rate must be/],
  [{ abilityPrior: [1, 0] }, /--ability-prior must be two numbers/],
  [{ model: 'gcm2g', biasPrior: [2, 2] }, /--bias-prior is a prior for what --model gcm2g fixes/],
  [{ chains: 4096, memory: 1 }, /need --memory \d+ .*fewer --chains/],
  [{ chainz: 4 }, /no option "chainz"/],
  [{ engine: 'simd', device: 'x' }, /--device names a GPU/],
  [{ engine: 'webgpu', device: 'no such card' }, /The webgpu engine cannot run/],
])('%j is refused', async (options, message) => {
  const error = await fit(MEDICAL, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
