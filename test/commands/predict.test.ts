import { parse } from 'csv-parse/sync';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { exportDraws, fit, next, predict } from '../../src/index.js';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { range } from '../support/chains.js';
import { condorcet, flowed, scratchFolder } from '../support/command.js';

const at = scratchFolder();
const rowsOf = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
function fileOf(name, rows) {
  writeFileSync(at(name), rows.join('\n'));
  return at(name);
}
const columns = (rows, isKept) =>
  rows.map((row) => row.filter((_, column) => column === 0 || isKept(column)));
const LONG = ['respondent', 'item', 'response'];
const EM = { method: 'em', seed: 1, threads: 1 };

const MEDICAL = rowsOf('examples/medical.csv');
const CAMP = rowsOf('examples/two-camps.csv')
  .filter(([id], row) => row === 0 || id.startsWith('a'))
  .slice(0, 8);
const [FIRST_ITEM, LAST_ITEM] = [CAMP[0][1], CAMP[0].at(-1)];
const saved = await fit(
  fileOf(
    'camp.csv',
    columns(CAMP.slice(0, -1), (column) => column <= 55),
  ),
  { ...EM, out: at('camp') },
);

describe('predict', () => {
  test('gives a new item the exact posterior that it has among all the items', async () => {
    const exact = JSON.parse(readFileSync('examples/medical-exact.json')).find(
      ({ flags }) => flags === '--model gcm3 --base-rate 0.5',
    );
    const item = 2;
    const options = { seed: 1, threads: 1, baseRate: 0.5, chains: 32, draws: 200, checks: false };
    await fit(
      fileOf(
        'old.csv',
        columns(MEDICAL, (column) => column !== item),
      ),
      { ...options, out: at('medical') },
    );
    const { items } = await predict(at('medical'), 'examples/medical.csv');
    expect(items.map(({ id }) => id)).toEqual(['item2']);
    // Given a draw, the probability has a spread of 0.3, and 512 draws are used.
    expect(Math.abs(items[0].modelProbabilities[1] - exact.probabilityYes[item - 1])).toBeLessThan(
      (3.5 * 0.3) / Math.sqrt(512),
    );
    expect(Math.abs(items[0].difficulty.mean - exact.difficulty[item - 1])).toBeLessThan(
      (3.5 * 0.25) / Math.sqrt(512),
    );
  });

  test('takes a mixed file as a refit does, and says what it left out', async () => {
    const file = fileOf('all.csv', CAMP);
    const [predicted, refit] = [await predict(at('camp'), file), await fit(file, EM)];
    expect(predicted.items.map(({ answer }) => answer)).toEqual(
      refit.items.slice(55).map(({ answer }) => answer),
    );
    const [{ id, ability }] = predicted.respondents;
    expect(id).toBe(CAMP.at(-1)[0]);
    expect(Math.abs(ability.mean - refit.respondents.at(-1).ability.mean)).toBeLessThan(ability.sd);
    expect(predicted.warnings.map(({ code }) => code)).toEqual(['not-new', 'both-new']);
  });

  test('adjusts new items as the fit adjusted its own', async () => {
    const camps = rowsOf('examples/two-camps.csv').slice(0, 26);
    const whole = await fit(fileOf('camps.csv', camps), { ...EM, out: at('camps') });
    const { items } = await predict(
      at('camps'),
      fileOf(
        'again.csv',
        columns(camps, (column) => column <= 3),
      ),
      { new: 'items' },
    );
    expect(whole.calibration.strength).toBeGreaterThan(0);
    for (const [item, { probabilities }] of items.entries())
      expect(probabilities[1]).toBeCloseTo(whole.items[item].probabilities[1], 1);
  });

  test('matches labels by meaning, and refuses what the run cannot know', async () => {
    const ask = (...rows) => predict(at('camp'), fileOf('few.csv', [LONG, ...rows]));
    const { items } = await ask(['a1', 'fresh', 'no'], ['a2', 'fresh', 'no']);
    expect(items).toMatchObject([{ id: 'fresh', answer: '0', responses: 2 }]);
    await expect(ask(['a1', 'fresh', 'maybe'], ['a2', 'fresh', '1'])).rejects.toThrow(
      /"a1" gave "maybe"/,
    );
    await expect(ask(['zed', 'fresh', '1'], ['yan', 'fresh', '0'])).rejects.toThrow(
      /No new item has/,
    );
    await expect(ask(['a1', FIRST_ITEM, '1'], ['a2', FIRST_ITEM, '0'])).rejects.toThrow(
      /nothing is new/,
    );
  });

  test('scores new examinees as quadrature does, whatever their row numbers', async () => {
    const random = randomStream('predict', 'marks');
    const sit = (ability) =>
      range(8).map((item) => Number(random() < sigmoid(ability + 1 - item / 4)));
    const marks = range(60).map(() => sit(drawNormal(random)));
    const run = {
      seed: 1,
      threads: 1,
      chains: 4,
      warmup: 100,
      draws: 64,
      checks: false,
      out: at('test'),
    };
    await fit(marks, { ...run, model: 'rasch' });
    await exportDraws(at('test'), { out: at('draws.csv') });
    const draws = parse(readFileSync(at('draws.csv')), { columns: true, cast: true });
    const patterns = [sit(1), range(8).map(() => 1)];

    const { respondents } = await predict(at('test'), patterns);
    for (const [row, pattern] of patterns.entries()) {
      const moments = [0, 0, 0];
      for (const draw of draws) {
        for (let standard = -5; standard <= 5; standard += 0.25) {
          const ability = standard * draw.ability_sd;
          const weight = pattern.reduce(
            (product, mark, item) =>
              product * sigmoid((2 * mark - 1) * (ability - draw[`difficulty[${item + 1}]`])),
            Math.exp(-(standard ** 2) / 2),
          );
          for (const power of [0, 1, 2]) moments[power] += weight * ability ** power;
        }
      }
      const mean = moments[1] / moments[0];
      const sd = Math.sqrt(moments[2] / moments[0] - mean ** 2);
      // At least 200 of the particles are effective.
      expect(Math.abs(respondents[row].ability.mean - mean)).toBeLessThan(
        (3.5 * sd) / Math.sqrt(200),
      );
      expect(Math.abs(respondents[row].ability.sd - sd)).toBeLessThan((3.5 * sd) / Math.sqrt(400));
    }
  });

  test('is a command, which can score its answers', async () => {
    const truth = fileOf('truth.csv', [
      ['item', 'answer'],
      [LAST_ITEM, 1],
      [FIRST_ITEM, 1],
    ]);
    const { status, stdout } = await condorcet([
      'predict',
      at('camp'),
      fileOf('all.csv', CAMP),
      '--truth',
      truth,
    ]);
    expect(status).toBe(0);
    expect(flowed(stdout)).toMatch(/New items .* of 1\b.*New respondents/);
  });
});

describe('next', () => {
  test('asks the ablest who have not answered, about the items in most doubt', async () => {
    const random = randomStream('next', 'responses');
    const abilities = [3, 2, 1, 0.5, 0.5, 0];
    const key = range(150).map(() => Number(drawNormal(random) > 0));
    const rows = key.flatMap((answer, item) =>
      abilities.flatMap((ability, who) =>
        random() < 0.6
          ? [[`r${who}`, `q${item}`, random() < sigmoid(ability) ? answer : 1 - answer]]
          : [],
      ),
    );
    const result = await fit(fileOf('sparse.csv', [LONG, ...rows]), {
      ...EM,
      model: 'gcm1',
      baseRate: 0.5,
      out: at('sparse'),
    });
    const { items } = await next(at('sparse'), { count: 8 });
    expect(items).toHaveLength(8);
    expect(items.map(({ gain }) => gain)).toEqual(
      items.map(({ gain }) => gain).sort((a, b) => b - a),
    );
    for (const { id, ask, gain, probability: sure } of items) {
      const open = result.respondents
        .filter((each) => !rows.some(([who, item]) => who === each.id && item === id))
        .sort((a, b) => b.ability.mean - a.ability.mean);
      expect(ask).toEqual(open.slice(0, 3).map((each) => each.id));
      // By Bayes' rule, for a respondent who is right with this chance.
      const right = (1 + open[0].ability.mean) / 2;
      const agrees = sure * right + (1 - sure) * (1 - right);
      expect(gain).toBeCloseTo(
        (sure * (1 - sure) * (2 * right - 1)) ** 2 / (agrees * (1 - agrees)),
        6,
      );
    }
  });

  test('asks someone new where all have answered', async () => {
    const { stdout } = await condorcet(['next', at('camp'), '--count', '1']);
    expect(stdout).toContain('(someone new)');
    expect(saved.items[0].responses).toBe(saved.respondents.length);
  });
});
