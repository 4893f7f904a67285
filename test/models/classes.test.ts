import { describe, expect, test } from 'vitest';
import { logLikelihood, modelOf, statesOf } from '../../bench/stated/calibrate.js';
import { drawResponses } from '../../bench/stated/case.js';
import { CASES } from '../../bench/stated/cases.js';
import { drawClasses, wideText } from '../../bench/support/classes.js';
import { numberedQuestionnaire } from '../../src/data/questionnaire.js';
import { createResponses } from '../../src/data/responses.js';
import { isIdentified } from '../../src/estimators/classes/identification.js';
import { compare, fit, predict, simulate } from '../../src/index.js';
import { randomStream } from '../../src/math/random.js';
import { logGamma, normalize } from '../../src/math/special.js';
import { stateGom } from '../../src/models/classes/gom.js';
import { createModel } from '../../src/models/model.js';
import { readFileSync, writeFileSync } from 'node:fs';
import { range } from '../support/chains.js';
import { condorcet, scratchFolder } from '../support/command.js';
import { printingEngines, withEngine } from '../support/engines.js';
import { sampleOn } from '../support/models.js';

const at = scratchFolder();
const sum = (values) => values.reduce((all, value) => all + value, 0);
const EM = { model: 'latent-class', method: 'em', starts: 4, seed: 1, threads: 1 };
const codesOf = ({ trust }) => trust.reasons.map(({ code }) => code);
const TWO = drawClasses({ respondents: 400, items: 8, classes: 2, likeness: 0.7, seed: '1' }).data;

describe.each(printingEngines())('on %s', (engine) => {
  test('the shares have their exact posterior', async () => {
    const rows = ['aab', 'aac', 'bba', 'b-a', 'abc'].map((row) =>
      [...row].map((cell) => (cell === '-' ? null : cell)),
    );
    const choices = { 1: ['a', 'b'], 2: ['a', 'b'], 3: ['a', 'b', 'c'] };
    // Every partition, with the shares and profiles integrated out.
    const logEvidence = (counts) =>
      logGamma(counts.length) -
      logGamma(counts.length + sum(counts)) +
      sum(counts.map((n) => logGamma(n + 1)));
    const partitions = range(32).map((bits) =>
      [0, 1].map((side) => rows.filter((_, row) => ((bits >> row) & 1) === side)),
    );
    const { weights } = normalize(
      partitions.map((sides) =>
        sum([
          logEvidence(sides.map(({ length }) => length)),
          ...sides.flatMap((members) =>
            Object.values(choices).map((labels, item) =>
              logEvidence(
                labels.map((label) => members.filter((row) => row[item] === label).length),
              ),
            ),
          ),
        ]),
      ),
    );
    // No naming changes the sum of the squared shares.
    const squares = (sides) =>
      sum(sides.map(({ length }) => (length + 1) * (length + 2))) / (7 * 8);
    const exact = sum(partitions.map((sides, each) => weights[each] * squares(sides)));

    const options = { chains: 8, warmup: 20, draws: 300, checks: false, seed: 1, threads: 1 };
    const { parameters } = await fit(rows, { model: 'latent-class', choices, engine, ...options });
    const ours = sum(parameters.share.map(({ mean, sd }) => mean ** 2 + sd ** 2));
    expect(Math.abs(ours - exact)).toBeLessThan(4 * parameters.share[0].mcse);
  });
});

describe.each(printingEngines({ isLong: true }))('on %s', (engine) => {
  test('a draw of gom, renamed, has the textbook’s deviance', async () => {
    const [own, random] = [CASES.gom, randomStream('1', 'gom')];
    const questionnaire = own.questionnaire(12);
    const truth = own.drawState(questionnaire, random);
    const data = drawResponses(own, questionnaire, truth, 0.9, random);
    const model = modelOf(own, data);
    const run = { chains: 4, superchainSize: 2, warmup: 10, draws: 1 };
    const { blocks } = await withEngine(engine, {}, (opened) => sampleOn(opened, model, run));
    for (const state of statesOf(model, blocks))
      expect(state.deviance[0]).toBeCloseTo(-2 * logLikelihood(own, state, data), 2);
  });
});

test('chains that start under other names give draws under the pivot’s', async () => {
  const rows = range(20).flatMap((respondent) =>
    range(8).map((item) => [respondent, item, respondent % 2]),
  );
  const [respondent, item, label] = range(3).map((part) => rows.map((row) => row[part]));
  const data = createResponses(numberedQuestionnaire(20, 8), { respondent, item, label });
  const guess = (first) =>
    [first, 1 - first].flatMap((side) => range(20).map((row) => +(row % 2 === side)));
  const model = createModel('gom', data, 'adaptive', (statement) => {
    stateGom(statement, {
      classes: 2,
      profilePrior: 1,
      sharePrior: 1,
      guesses: [guess(0), guess(1)],
    });
  });
  const run = { chains: 16, superchainSize: 1, warmup: 60, draws: 1 };
  const { blocks } = await withEngine('simd', {}, (engine) => sampleOn(engine, model, run));
  for (const { profile } of statesOf(model, blocks))
    expect(sum(profile.slice(0, 8))).toBeGreaterThan(5);
});

test('em ends where a plain step of EM stays, with missing responses and unlike labels', async () => {
  const design = { respondents: 300, items: 6, classes: 2, labels: 3, density: 0.8, seed: '2' };
  const text = wideText(drawClasses(design).data).replace(/^(\w+),\d/gm, (all, id) =>
    all.endsWith('0') ? `${id},no` : `${id},yes`,
  );
  writeFileSync(at('unlike.csv'), text);
  const result = await fit(at('unlike.csv'), { ...EM, out: at('run') });
  const rows = text
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').slice(1));
  const joint = rows.map((row) =>
    result.classes.map(({ share, items }) =>
      row.reduce(
        (all, cell, item) => all * (cell ? items[item].probabilities[cell].mean : 1),
        share.mean,
      ),
    ),
  );
  expect(result.fit.logLikelihood).toBeCloseTo(sum(joint.map((own) => Math.log(sum(own)))), 6);
  expect(result.fit.parameters).toBe(1 + 2 * (1 + 5 * 2));
  const first = joint.map((own) => own[0] / sum(own));
  expect(result.classes[0].share.mean).toBeCloseTo(sum(first) / rows.length, 3);
  expect(result.classes[0].items[0].probabilities.yes.mean).toBeCloseTo(
    sum(first.filter((_, row) => rows[row][0] === 'yes')) /
      sum(first.filter((_, row) => rows[row][0])),
    3,
  );

  const line = rows.findIndex((row) => row.every(Boolean));
  writeFileSync(at('new.csv'), `${text.split('\n')[0]}\nnewcomer,${rows[line].join()}\n`);
  const { respondents } = await predict(at('run'), at('new.csv'), { threads: 1 });
  expect(respondents[0].classProbabilities[0]).toBeCloseTo(first[line], 3);
  const again = await simulate({ parameters: result, seed: 1 });
  expect(again.parameters.share[0]).toBeCloseTo(result.classes[0].share.mean, 6);
});

// The exceptions to counting: Goodman (1974), and the rank of a matrix.
test.each([
  [2, 2, 2, false],
  [3, 2, 2, true],
  [4, 2, 3, false],
  [5, 2, 3, true],
  [5, 2, 5, true],
  [5, 2, 6, false],
  [2, 5, 2, false],
  [3, 3, 3, true],
  [3, 3, 4, false],
])('%i items of %i labels identify %i classes: %s', (items, labels, classes, expected) => {
  const { data } = drawClasses({ respondents: 3, items, labels, classes, seed: '1' });
  expect(isIdentified(data, classes)).toBe(expected);
});

test('classes that are not identified have no estimate in any output', async () => {
  const { data } = drawClasses({ respondents: 200, items: 4, classes: 2, seed: '1' });
  const result = await fit(data, { ...EM, classes: 3, starts: 1 });
  expect(result).toMatchObject({ identified: false, trust: { usable: false } });
  expect(result.classes.map(({ share }) => share)).toEqual([null, null, null]);
  writeFileSync(at('four.csv'), wideText(data));
  const flags = '--model latent-class --classes 3 --method em --starts 1'.split(' ');
  const { stdout } = await condorcet(['fit', at('four.csv'), ...flags, '--out', at('four')]);
  expect(stdout).toContain('not identified');
  expect(stdout).not.toMatch(/Share|Class 1/);
  expect(readFileSync(at('four', 'report.html'), 'utf8')).not.toMatch(/Share 1|probabilities 1/);
  const read = (name) => readFileSync(at('four', name), 'utf8');
  expect(read('summary.json') + JSON.stringify(result)).not.toContain('"mean"');
  for (const name of ['items.csv', 'respondents.csv'])
    expect(read(name)).toMatch(/^id,(text,)?responses,p_value,flags,not_identified\n.*,classes\n/);
  for (const builds of [
    () => predict(at('four'), [[0, 1, 0, 1]]),
    () => simulate({ parameters: result }),
  ])
    await expect(builds()).rejects.toThrow(/no estimates to build on. 3 classes are not/);
});

test('the verdict and BIC both find the number of classes', async () => {
  const [one, two] = [await fit(TWO, { ...EM, classes: 1 }), await fit(TWO, EM)];
  expect(codesOf(one)).toContain('dependent-items');
  expect(codesOf(two)).not.toContain('dependent-items');
  expect(two.trust.usable).toBe(true);
  expect(codesOf(await fit(TWO, { ...EM, classes: 3 })).join()).toMatch(/(surplus|doubtful)-class/);
  const { choice, models } = await compare(TWO, { ...EM, model: undefined, classes: [1, 2, 3] });
  expect(choice).toMatchObject({ classes: 2, criterion: 'bic', reliable: true });
  expect(models[0].fit.bic).toBe(two.fit.bic);
});

test('variational EM recovers the profiles and the concentration', async () => {
  const design = { respondents: 800, items: 16, classes: 2, concentration: 0.4, likeness: 0.5 };
  const { data, profiles } = drawClasses({ ...design, seed: '1' });
  const { classes, parameters } = await fit(data, {
    ...EM,
    model: 'gom',
    method: 'variational',
    starts: 1,
  });
  const gaps = classes.flatMap(({ items }, each) =>
    items.map(({ probabilities }, item) =>
      Math.abs(probabilities[1].mean - profiles[each][item][1]),
    ),
  );
  expect(sum(gaps) / gaps.length).toBeLessThan(0.05);
  // The bound alone gives over twice the truth.
  expect(Math.abs(Math.log(parameters.concentration[0].mean / 0.4))).toBeLessThan(Math.LN2);
});

test.each([
  [{ classes: 3 }, 'only 2 different patterns'],
  [{ model: 'gom', method: 'mcmc', starts: undefined, classes: 1 }, '2 classes or more'],
  [{ model: 'gom' }, 'mcmc or variational'],
])('%o is refused', async (options, message) => {
  const rows = range(6).map((row) => [row % 2, row % 2, row % 2]);
  await expect(fit(rows, { ...EM, ...options })).rejects.toThrow(message);
});
