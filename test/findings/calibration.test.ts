import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readDraw, pickDraws } from '../../src/checks/subsample.js';
import { runFit } from '../../src/commands/fit.js';
import { weighVotes } from '../../src/findings/calibration/cautious.js';
import { fitRecalibration } from '../../src/findings/calibration/known.js';
import { fit, resume, simulate } from '../../src/index.js';
import { randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { mean } from '../../src/math/vectors.js';
import { scratchFolder } from '../support/command.js';
import { BRIEF, responsesOf, rowsOf, RUN, truthOf } from './helpers.js';

const at = scratchFolder();

/** Each item has a wrong label that lures those who do not know. */
function lured(items) {
  const random = randomStream('1', 'lures');
  const draw = () => Math.floor(4 * random());
  const key = Array.from({ length: items }, draw);
  const lures = key.map((label) => (label + 1 + (draw() % 3)) % 4);
  const ease = key.map(() => 0.2 + 0.6 * random());
  const rows = Array.from({ length: 12 }, () =>
    key.map((label, item) =>
      random() < ease[item] ? label : random() < 0.5 ? lures[item] : draw(),
    ),
  );
  const data = { ...responsesOf(rows, [...'abcd']), multipleChoice: true };
  return { data, truth: Object.fromEntries(key.map((label, item) => [`q${item}`, 'abcd'[label]])) };
}
const LURED = lured(150);
const logLoss = ({ items }, field) =>
  mean(items.map((item) => -Math.log(Math.max(1e-6, item[field][LURED.truth[item.id]]))));

test('the misfit is that of its formulas, pair by pair', async () => {
  const rows = rowsOf(
    (await simulate({ respondents: 6, items: 40, seed: 1, density: 0.8 })).responses,
  );
  const { chains, result } = await runFit([...rows, rows[0]], {
    ...RUN,
    model: 'gcm1',
    calibrate: 'off',
  });
  const all = [...rows, rows[0]];
  const { blocks } = chains.run.sample;
  const zs = pickDraws(blocks, 16).map((pick) => {
    const [ability, key] = ['reals', 'categories'].map((kind) => readDraw(blocks, kind, pick));
    const slips = all.map((_, own) => (1 - ability[own]) / 2);
    const bands = slips.map((slip) => Math.min(7, Math.floor(-Math.log2(slip))));
    const [seen, expected] = [new Float64Array(8), new Float64Array(8)];
    all.forEach((row, own) => {
      seen[bands[own]] += row.filter((yes, item) => yes === 1 - key[item]).length;
      expected[bands[own]] += slips[own] * row.filter((yes) => yes !== null).length;
    });
    const residuals = all.map((row, own) => {
      const slip = slips[own] * Math.min(1, seen[bands[own]] / expected[bands[own]]);
      return row.map((yes, item) => (yes === null ? 0 : yes - Math.abs(key[item] - slip)));
    });
    const sums = residuals.flatMap((first, own) =>
      residuals
        .slice(0, own)
        .map((second) =>
          [1, 2, 4].map((power) =>
            first.reduce((sum, e, item) => sum + (2 * e * second[item]) ** power, 0),
          ),
        ),
    );
    const total = (of) => sums.reduce((sum, pair) => sum + of(...pair), 0);
    return [
      total((s1) => s1) / Math.sqrt(1 + total((_, s2) => s2)),
      total((s1, s2) => s1 ** 2 - s2) / Math.sqrt(1 + 2 * total((_, s2, s4) => s2 ** 2 - s4)),
    ];
  });
  expect(result.calibration.z).toBeCloseTo(
    Math.max(...[0, 1].map((which) => mean(zs.map((z) => z[which])))),
    4,
  );
});

test.each([
  ['gcm1', 12, 0, 0],
  ['gcm3', 60, 0, 0],
  ['gcm3', 60, 0.005, 0],
  ['gcm1', 100, 0, 10],
])(
  'under %s, %i who slip at a rate of %f, but for %i guessers, share no mistakes',
  async (model, length, rate, guessers) => {
    const random = randomStream('1', 'slips');
    // Walsh functions, so that no guessers agree by luck.
    const guess = (row, item) => ((row + 2) & item).toString(2).replaceAll('0', '').length % 2;
    const rows = Array.from({ length }, (_, row) =>
      Array.from({ length: 32 }, (_, item) =>
        row < guessers ? guess(row, item) : (item % 2) ^ (random() < rate),
      ),
    );
    const { calibration, items } = await fit(rows, { ...RUN, model, draws: 20 });
    expect(calibration.strength).toBe(0);
    expect(items[1].probabilities['1']).toBeGreaterThan(0.999);
  },
);

test('the cautious estimate leaves an item out of its own evidence', () => {
  // The votes' shares are (1, 0) and (½, ½), so under label 0 everyone says 0 with a chance of 3.5 / 5.
  const { evidence, logRates } = weighVotes(
    responsesOf([
      [0, 0],
      [0, 1],
    ]),
    Uint8Array.of(1, 1),
    new Map(),
  );
  expect(logRates.map(Math.exp)).toEqual([expect.closeTo(2.5), expect.closeTo(1.5)]);
  // Item 0, as label 0: each has half an item left, on which the first said 0 and the second 1.
  expect(Math.exp(evidence[0])).toBeCloseTo(((0.5 + 3.5) / 5.5) * (3.5 / 5.5));
});

describe.each([RUN, { ...BRIEF, method: 'em' }])('where the model fits, by %j', (run) => {
  test('the probabilities are the posterior, though some answers are known', async () => {
    const set = await simulate({ respondents: 12, items: 60, seed: 2 });
    const known = Object.fromEntries(Object.entries(truthOf(set)).slice(0, 10));
    const { calibration, items } = await fit(set.responses, { ...run, known });
    expect(calibration).toMatchObject({ strength: 0, knownAnswers: 0 });
    for (const item of items) expect(item.probabilities).toEqual(item.modelProbabilities);
  });
});

describe('where respondents share their mistakes', () => {
  test('the probabilities give way, in a saved run too, unless that is off', async () => {
    const result = await fit(LURED.data, { ...RUN, truth: LURED.truth, out: at('lured') });
    expect(result.calibration.strength).toBe(1);
    expect(logLoss(result, 'probabilities')).toBeLessThan(logLoss(result, 'modelProbabilities'));
    const wrong = result.items.filter(({ id, answer }) => answer !== LURED.truth[id]);
    expect(result.score.wrong.map(({ id }) => id).sort()).toEqual(wrong.map(({ id }) => id).sort());
    expect(await resume(at('lured'))).toMatchObject({
      items: result.items,
      calibration: result.calibration,
    });
    expect(readFileSync(at('lured', 'report.html'), 'utf8')).toContain('adjusted all of the way');
    expect(readFileSync(at('lured', 'items.csv'), 'utf8')).toContain('model_probability_d');

    const off = await fit(LURED.data, { ...RUN, calibrate: 'off' });
    expect(off.calibration).toEqual({ ...result.calibration, strength: 0 });
    expect(off.items.map((item) => item.probabilities)).toEqual(
      result.items.map((item) => item.modelProbabilities),
    );
  });

  test('known answers stay certain, choices stay closed, and each group has its own key', async () => {
    const choices = Uint32Array.from(LURED.data.items, () => 0b01111);
    const rows = rowsOf(LURED.data);
    const shifted = rows.map((row) => row.map((label) => (label + 1) % 4));
    const groups = {
      names: ['as given', 'shifted'],
      ofRespondent: Uint8Array.from({ length: 24 }, (_, own) => own >= 12),
    };
    const data = {
      ...responsesOf([...rows, ...shifted], [...'abcde']),
      multipleChoice: true,
      choices,
      groups,
    };
    const { cultures, calibration } = await fit(data, {
      ...RUN,
      warmup: 50,
      draws: 20,
      known: { q0: 'a' },
    });
    expect(calibration).toMatchObject({ strength: 1, knownAnswers: 1 });
    cultures.forEach(({ items }) => {
      expect(items[0].probabilities.a).toBe(1);
      expect(items.every(({ probabilities }) => probabilities.e === 0)).toBe(true);
    });
    const [own, other] = cultures.map(({ items }) =>
      items.map(({ answer }) => 'abcd'.indexOf(answer)),
    );
    const shifts = own.map((label, item) => (other[item] - label + 4) % 4);
    // The known answer is both groups', and so it can tip a few near ties.
    expect(shifts.filter((shift) => shift === shifts[1] && shift % 2 === 1).length).toBeGreaterThan(
      0.9 * own.length,
    );
  });
});

test('known answers find how overconfident and how lopsided the probabilities are', () => {
  const random = randomStream('1', 'known');
  const cases = Array.from({ length: 1000 }, () => {
    const odds = 16 * (random() - 0.5);
    return { scores: [0, odds], label: Number(random() < sigmoid(odds / 2 + 1)) };
  });
  const { apply } = fitRecalibration(cases);
  // The standard error of these log odds is about 0.1 at 0, and 0.2 at 4.
  for (const [odds, error] of [
    [0, 0.1],
    [4, 0.2],
  ]) {
    const [no, yes] = apply([0, odds]);
    expect(Math.abs(yes - no - (odds / 2 + 1))).toBeLessThan(3 * error);
  }
});

describe.each([
  { chains: 16, draws: 200 },
  { method: 'em' },
  { method: 'variational' },
  { method: 'anneal' },
  { method: 'smc', particles: 1024 },
])('a tie, by %j', (run) => {
  test('has one answer under every seed', async () => {
    // The two are alike, and differ on the last two items.
    const rows = [
      [1, 1, 0, 0, 1, 0, 1, 0],
      [1, 1, 0, 0, 1, 0, 0, 1],
    ];
    for (const seed of [1, 2, 3]) {
      const { items } = await fit(rows, { ...BRIEF, ...run, model: 'gcm1', baseRate: 0.5, seed });
      expect(items.map(({ tie }) => tie)).toEqual([...Array(6).fill(null), ['0', '1'], ['0', '1']]);
      expect(items.map(({ answer }) => answer).join('')).toBe('11001000');
    }
  });
});

test('the filter finds the same keys and evidence, whichever camp comes first', async () => {
  const set = await simulate({ respondents: 11, items: 24, abilityPrior: [8, 2], seed: 1 });
  const rows = rowsOf(set.responses).map((row, own) => (own < 4 ? row.map((yes) => 1 - yes) : row));
  const run = { ...BRIEF, method: 'smc', particles: 256, model: 'gcm1', baseRate: 0.5 };
  // The first row has a prior of its own, which must follow it when the rows are taken in another order.
  const [first, second] = await Promise.all([
    fit(responsesOf(rows), { ...run, priors: { ability: { r0: [1, 3] } } }),
    fit(responsesOf(rows.toReversed()), { ...run, priors: { ability: { r10: [1, 3] } } }),
  ]);
  const key = ({ items }) => items.map(({ answer }) => answer);
  expect([key(first), key(second)]).toEqual([key(set), key(set)]);
  const error = Math.hypot(first.filter.logEvidenceError, second.filter.logEvidenceError);
  expect(Math.abs(first.filter.logEvidence - second.filter.logEvidence)).toBeLessThan(3 * error);
  expect(first.respondents.map(({ ability }) => ability.mean > 0.3)).toEqual(
    rows.map((_, own) => own >= 4),
  );
  expect(first.modes).toHaveLength(2);
  expect(first.trust.reasons.map(({ code }) => code)).toContain('rival-keys');
});
