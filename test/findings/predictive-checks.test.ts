import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fit } from '../../src/index.js';
import { randomStream } from '../../src/math/random.js';
import { condorcet, flowed, scratchFolder } from '../support/command.js';

const brief = { seed: 1, chains: 8, warmup: 100, draws: 32, thin: 3, threads: 1 };
const CHECK_WARNINGS = ['second-factor', 'unequal-difficulty', 'poor-fit'];
const checkWarnings = ({ warnings }) =>
  warnings.map(({ code }) => code).filter((code) => CHECK_WARNINGS.includes(code));
const scratch = scratchFolder();

/** Each respondent knows an item with probability `knows`, and otherwise tosses a coin. */
function answers(respondents, items, knows) {
  const random = randomStream('answers', 'test');
  return Array.from({ length: respondents }, (_, respondent) =>
    Array.from({ length: items }, (_, item) =>
      random() < knows(respondent, item) ? item % 2 : Number(random() < 0.5),
    ),
  );
}

/** The last 14 are the ablest, and only they get item 0 wrong. */
function withFaults() {
  const rows = answers(42, 120, (respondent) => (respondent < 28 ? 0.55 : 0.9));
  rows[0] = rows[0].map((_, item) => 1 - (item % 2));
  rows[2] = [...rows[1]];
  rows[3] = rows[3].map(() => 1);
  rows[4] = rows[4].map((_, item) => (item >> 1) % 2);
  for (let respondent = 5; respondent < 42; respondent++)
    rows[respondent][0] = Number(respondent >= 28);
  return rows;
}

test('each planted fault gets its flag, nothing else does, and threads change nothing', async () => {
  const rows = withFaults();
  // By default the copying pair would be merged as a family.
  const result = await fit(rows, { ...brief, calibrate: 'off' });
  const flagged = (units) =>
    Object.fromEntries(
      units.filter(({ flags }) => flags.length).map(({ id, flags }) => [id, flags]),
    );
  expect(flagged(result.respondents)).toEqual({
    1: ['contrarian'],
    2: ['copying'],
    3: ['copying'],
    4: ['constant'],
    5: ['at-chance'],
  });
  expect(flagged(result.items)).toEqual({ 1: ['misfit'] });
  expect(result.respondents[0].discriminationPValue).toBe(0);
  expect(result.checks.pairs.notable[0]).toMatchObject({
    respondents: ['2', '3'],
    shared: 120,
    matches: 120,
    copying: true,
    pValue: 0,
  });

  const yes = result.items.map(({ probabilities }) => probabilities[result.data.labels[1]]);
  const weighted = (weights) =>
    rows[9].reduce((sum, label, item) => sum + label * weights[item], 0) /
    weights.reduce((sum, weight) => sum + weight);
  expect(result.respondents[9].hitRate).toBeCloseTo(weighted(yes), 12);
  expect(result.respondents[9].falseAlarmRate).toBeCloseTo(weighted(yes.map((p) => 1 - p)), 12);
  for (const units of ['respondents', 'items'])
    expect(result.checks.misfits[units]).toBe(result[units].filter((u) => u.pValue < 0.1).length);

  const threaded = await fit(rows, { ...brief, calibrate: 'off', threads: 2 });
  for (const part of ['checks', 'respondents', 'items', 'fit'])
    expect(threaded[part]).toEqual(result[part]);
});

test('two cultures and unequal difficulty are warned of, and a fitting model is not', async () => {
  const camps = await fit('examples/two-camps.csv', brief);
  expect(checkWarnings(camps)).toContain('second-factor');
  // A camp's members share "mistakes" with the whole camp, and none of them copies.
  expect(camps.respondents.flatMap(({ flags }) => flags)).not.toContain('copying');
  const uneven = answers(30, 40, (_, item) => (item < 20 ? 0.95 : 0.2));
  expect(checkWarnings(await fit(uneven, { ...brief, model: 'gcm2d' }))).toContain(
    'unequal-difficulty',
  );
  expect(checkWarnings(await fit(uneven, brief))).toEqual([]);
});

test('what cannot be computed is null, with the reason', async () => {
  const { checks, items, respondents } = await fit(
    [
      [1, 0, 1, null],
      [null, null, null, null],
    ],
    brief,
  );
  expect(checks).toMatchObject({ pairs: null, eigenvalueRatio: null, itemVariance: null });
  expect(checks.skipped.map(({ check }) => check)).toEqual([
    'pairs',
    'eigenvalueRatio',
    'itemVariance',
  ]);
  expect(items[3].pValue).toBeNull();
  expect(respondents[1]).toMatchObject({ pValue: null, hitRate: null, flags: [] });
});

test('unanimous data gives no flag, no warning and no NaN', async () => {
  const result = await fit(
    answers(6, 20, () => 1),
    brief,
  );
  expect(result.checks.eigenvalueRatio).toMatchObject({ observed: null, pValue: 1 });
  expect(JSON.parse(JSON.stringify(result.checks))).toEqual(result.checks);
  expect(result.respondents.flatMap(({ flags }) => flags)).toEqual([]);
  expect(checkWarnings(result)).toEqual([]);
});

test('checks can be left out, or stopped', async () => {
  const result = await fit('examples/medical.csv', { ...brief, checks: false });
  expect(result).toMatchObject({ checks: null, fit: { pValue: null } });

  const controller = new AbortController();
  const onProgress = ({ phase }) => {
    if (phase === 'checking') controller.abort(new Error('enough'));
  };
  await expect(
    fit('examples/medical.csv', { ...brief, signal: controller.signal, onProgress }),
  ).rejects.toThrow('enough');
});

test('the summary names the flagged, and says what was not checked', async () => {
  const summary = async (rows) => {
    const lines = rows.map((row, index) => [`p${index + 1}`, ...row].join());
    const header = ['id', ...rows[0].map((_, item) => `q${item + 1}`)].join();
    writeFileSync(scratch('data.csv'), [header, ...lines].join('\n'));
    const flags = [
      '--seed',
      '1',
      '--chains',
      '8',
      '--warmup',
      '100',
      '--draws',
      '16',
      '--calibrate',
      'off',
    ];
    return flowed((await condorcet(['fit', scratch('data.csv'), ...flags])).stdout);
  };
  const faults = await summary(withFaults());
  expect(faults).toContain('5 respondents and 1 item. p1 went against the key');
  expect(faults).toMatch(/p1 contrarian .* p3 copying .* p4 constant .* p5 at-chance/);
  expect(faults).toContain('Shared items Alike Flag p2 p3 120 120 copying');
  expect(faults).toContain('The responses to q1 are not as the model expects.');
  expect(faults).toMatch(/The first component over the second [\d.]+ [\d.]+ to [\d.]+/);

  const thin = await summary(answers(4, 6, () => 0.8));
  expect(thin).toContain('No one is flagged. Nor is any item.');
  expect(thin).toContain(
    'Independence of respondents was not checked: no two respondents share 10 items',
  );
});
