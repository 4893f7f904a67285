import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { plantFamilies } from '../../bench/support/planted-families.js';
import { confusionMisfit } from '../../src/checks/confusions.js';
import { createResponses, listResponses } from '../../src/data/responses.js';
import { compare, fit } from '../../src/index.js';
import { logGamma, normalize } from '../../src/math/special.js';
import { range } from '../support/chains.js';
import { scratchFolder } from '../support/command.js';
import { printingEngines } from '../support/engines.js';

const at = scratchFolder();
const LABELS = ['a', 'b', 'c'];
const GIVEN = [...LABELS, '?'];
const ANSWERS = ['aabc?', 'abbcc', 'ca-cb'].map((row) =>
  [...row].map((cell) => (cell === '-' ? null : cell)),
);
const [RIGHT, WRONG] = [3, 2.4];

const sum = (values) => values.reduce((all, value) => all + value, 0);
const logBeta = (shapes) => sum(shapes.map(logGamma)) - logGamma(sum(shapes));

/** Given a key, every Dirichlet is conjugate. So the posterior is a sum over keys, whose first is "a". */
function exactPosterior() {
  const cases = range(3 ** 4).map((code) => {
    const key = ['a', ...range(4).map((item) => LABELS[Math.floor(code / 3 ** item) % 3])];
    const rates = LABELS.map((label) => 1 + key.filter((each) => each === label).length);
    const rows = ANSWERS.map((own) =>
      LABELS.map((truth) =>
        GIVEN.map(
          (given) =>
            (given === truth ? RIGHT : WRONG / 3) +
            own.filter((each, item) => each === given && key[item] === truth).length,
        ),
      ),
    );
    return { key, rows, logWeight: logBeta(rates) + sum(rows.flat().map(logBeta)) };
  });
  const { weights } = normalize(cases.map(({ logWeight }) => logWeight));
  return (valueOf) => sum(cases.map((each, index) => weights[index] * valueOf(each)));
}

test.each(printingEngines({ isLong: true }))('the posterior is exact on %s', async (engine) => {
  const run = { engine, chains: 32, warmup: 30, draws: 150, seed: 1, threads: 1, checks: false };
  const model = { model: 'dawid-skene', abilityPrior: [RIGHT, WRONG], dontKnow: '?' };
  const { items, respondents } = await fit(ANSWERS, { ...model, ...run, known: { 1: 'a' } });
  const meanOf = exactPosterior();
  respondents.forEach(({ confusion }, respondent) =>
    LABELS.forEach((truth, row) =>
      GIVEN.forEach((given, column) => {
        const exact = meanOf(
          ({ rows }) => rows[respondent][row][column] / sum(rows[respondent][row]),
        );
        const { mean, mcse } = confusion[truth][given];
        // Over some 100 comparisons.
        expect(Math.abs(mean - exact)).toBeLessThan(4.5 * mcse);
      }),
    ),
  );
  // A probability's error is at most that of a count, with a draw in three effective.
  const error = 0.5 / Math.sqrt((run.chains * run.draws) / 3);
  items.forEach(({ modelProbabilities }, item) => {
    for (const label of LABELS) {
      const exact = meanOf(({ key }) => Number(key[item] === label));
      expect(Math.abs(modelProbabilities[label] - exact)).toBeLessThan(4 * error);
    }
  });
});

test('a label that one respondent takes for another is found, named and drawn, and wins a comparison', async () => {
  const { data } = plantFamilies(
    { items: 150, labels: 3, families: [], judges: Array(5).fill(0.85) },
    1,
  );
  const list = listResponses(data.byItem);
  const label = list.label.map((own, index) =>
    list.respondent[index] === 1 && own === 2 ? 0 : own,
  );
  const responses = { ...data, ...createResponses(data, { ...list, label }) };
  const common = { seed: 1, threads: 1 };

  const result = await fit(responses, {
    ...common,
    model: 'dawid-skene',
    method: 'em',
    out: at('run'),
  });
  expect(result.respondents.map(({ confusion }) => confusion[3][1].mean > 0.8)).toEqual(
    range(5).map((respondent) => respondent === 1),
  );
  const page = readFileSync(at('run', 'report.html'), 'utf8');
  expect(page).toContain('Most of all, “3” and “1”.');
  expect(page).toContain('Each respondent, ablest first');

  expect(confusionMisfit(responses)).toBeGreaterThan(2);
  expect(confusionMisfit(data)).toBeLessThan(2);

  const brief = { ...common, chains: 4, warmup: 60, draws: 100, checks: false };
  const { models } = await compare(responses, { ...brief, models: ['gcm2d', 'dawid-skene'] });
  expect(models[0].model).toBe('dawid-skene');
});
