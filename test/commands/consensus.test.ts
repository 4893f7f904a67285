import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { summarizeConsensus } from '../../src/report/terminal/consensus.js';
import { renderPage } from '../../src/report/terminal/page.js';
import { consensus, InputError, simulate } from '../../src/index.js';

const { cases } = JSON.parse(readFileSync('test/fixtures/psych/cases.json', 'utf8'));

const matrixOf = (rows) => rows.map((row) => [...row].map((cell) => (cell === '.' ? null : +cell)));
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const competences = ({ respondents }) => respondents.map(({ competence }) => competence);
const near = (values, digits) =>
  values.map((value) => (value === null ? null : expect.closeTo(value, digits)));
const sumOfSquares = (values) => values.reduce((sum, value) => sum + value ** 2, 0);
const page = (result) => renderPage(summarizeConsensus(result), { width: 80, bold: false });

/** The residuals pull no competence anywhere, but outwards at the bound. */
function expectLeastResiduals(result) {
  const loadings = competences(result);
  for (const [row, own] of loadings.entries()) {
    if (own === null) continue;
    const pull = result.agreement[row].reduce(
      (sum, value, other) =>
        value === null ? sum : sum + (value - own * loadings[other]) * loadings[other],
      0,
    );
    expect(Math.abs(own)).toBeLessThanOrEqual(1);
    if (Math.abs(own) > 1 - 1e-9) expect(own * pull).toBeGreaterThan(0);
    // The search ends at steps of 1e-6, and a step is the pull over the partners' squared loadings.
    else
      expect(Math.abs(pull)).toBeLessThan(
        5e-6 * sumOfSquares(loadings.filter((_, other) => result.agreement[row][other] !== null)),
      );
  }
}

const YES_NO = matrixOf(cases[0].responses);

describe('consensus', () => {
  it.each(cases)('agrees with psych::fa by $method of $labels labels', async (expected) => {
    const { method, labels, baseRate, responses, agreement, first, second } = expected;
    const options = { method, baseRate: baseRate ?? undefined, multipleChoice: labels > 2 };
    const result = await consensus(matrixOf(responses), options);
    expect(result.agreement).toEqual(agreement.map((row) => near(row, 7)));
    // psych's optimiser stops at about four digits.
    expect(competences(result)).toEqual(near(first, 3));
    expect(result.warnings).toEqual([]);
    if (second === null) return;
    const sign = Math.sign(second[0] * result.respondents[0].secondFactor);
    expect(result.respondents.map((row) => sign * row.secondFactor)).toEqual(near(second, 3));
    expect(result.eigenvalues).toEqual(near([first, second].map(sumOfSquares), 3));
  });

  it('solves three respondents exactly, and weights the key by Bayes’ rule', async () => {
    // The pairs match on 8, 7 and 7 of 10 items.
    const result = await consensus(matrixOf(['1111100000', '0011100000', '0110100001']), {
      method: 'matches',
      baseRate: 0.3,
      truth: { 1: '0', 2: '0' },
    });
    const exact = [Math.sqrt(0.6), Math.sqrt(0.6), 0.4 / Math.sqrt(0.6)];
    expect(competences(result)).toEqual(near(exact, 5));
    // The first two cancel on item 2, and the third says Yes.
    const [right, wrong] = [(1 + exact[2]) / 2, (1 - exact[2]) / 2];
    const yes = (0.3 * right) / (0.3 * right + 0.7 * wrong);
    expect(result.items[1].probabilities[1]).toBeCloseTo(yes, 5);
    expect(result).toMatchObject({ ratio: null, criteria: { ratio: null }, score: { correct: 1 } });
    expect(page(result)).toMatch(/No verdict[^]*1 1 +0\.60 +0\.40/);
  });

  it('corrects each match for the choices of its own item', async () => {
    const matrix = matrixOf(['0122', '0132', '1022', '1202', '1312']);
    const { agreement, items } = await consensus(matrix, { multipleChoice: true, choices: 'seen' });
    // The items have 2, 4, 4 and 1 choices. On the first three, one match is expected by chance.
    expect(agreement[0]).toEqual([null, 0.5, 0, -0.5, -0.5]);
    expect(items[3].probabilities[2]).toBe(1);
  });

  it('minimises the residuals of the pairs that there are, within the bound', async () => {
    const matrix = YES_NO.map((row, index) =>
      row.map((cell, item) => (index < 6 && index % 2 === Number(item < 50) ? null : cell)),
    );
    // With too low a base rate, a copy of the key agrees by more than a competence of 1 allows.
    matrix.push((await consensus(YES_NO)).items.map(({ answer }) => +answer));
    const result = await consensus(matrix, { baseRate: 0.2 });
    expect(codes(result)).toEqual(['heywood-case', 'unmeasured-pairs']);
    expectLeastResiduals(result);
  });

  it('holds many loadings at the bound on sparse data, and settles', async () => {
    const { responses } = await simulate({
      respondents: 200,
      items: 1000,
      density: 0.025,
      seed: 1,
    });
    const result = await consensus(responses);
    expect(codes(result)).toContain('heywood-case');
    expect(codes(result)).not.toContain('not-converged');
    expectLeastResiduals(result);
  });

  it('names the constant and the unlinked, and gives a contrarian no weight', async () => {
    const blank = YES_NO[0].map(() => null);
    const contrary = YES_NO[0].map((cell) => (cell === null ? null : 1 - cell));
    const matrix = [...YES_NO, blank.map(() => 1), [1, ...blank.slice(1)], contrary];
    const result = await consensus(matrix.map((row) => [...row, row === contrary ? 1 : null]));
    expect(competences(result).slice(-3, -1)).toEqual([expect.closeTo(0, 9), null]);
    expect(result.negativeCompetences).toBe(1);
    expect(result.items.at(-1).probabilities).toEqual({ 0: 0.5, 1: 0.5 });
    expect(codes(result)).toEqual(
      expect.arrayContaining(['unlinked-respondents', 'constant-respondents']),
    );
  });

  it('finds one culture and its competences, and tells two camps apart', async () => {
    const ability = Array.from({ length: 30 }, (_, index) => 0.4 + index / 60);
    const truth = await simulate({ model: 'gcm2d', items: 2000, parameters: { ability }, seed: 1 });
    const one = await consensus(truth.responses);
    expect(one.verdict).toMatch(/^One consensus/);
    // A competence is a covariance with the key, whose standard error is under 1 / √items.
    for (const [index, competence] of competences(one).entries())
      expect(Math.abs(competence - ability[index])).toBeLessThan(4 / Math.sqrt(2000));

    const two = await consensus('examples/two-camps.csv');
    expect(two.verdict).toMatch(/^No single consensus/);
    const sides = two.respondents.map(({ id, secondFactor }) => id[0] + Math.sign(secondFactor));
    expect(new Set(sides).size).toBe(2);
  });

  it.each([
    ['1111', /^No consensus/],
    ['1010', /^One consensus/],
  ])('is finite when everyone says %s', async (row, verdict) => {
    const result = await consensus(matrixOf(new Array(6).fill(row)));
    expect(result).toMatchObject({ ratio: null, verdict: expect.stringMatching(verdict) });
    expect(result.items.map(({ answer }) => answer).join('')).toBe(row);
  });

  it.each([
    [YES_NO.slice(0, 2), {}, 'needs 3 respondents'],
    [new Array(5001).fill([0, 1]), {}, 'up to 5,000, not 5,001'],
    [YES_NO, { method: 'em' }, '`method` must be one of covariance, matches'],
    [YES_NO, { multipleChoice: true, method: 'covariance' }, 'is for yes/no responses'],
    [matrixOf(['012', '011', '010']), { dontKnow: 2 }, 'with `missing`'],
    [YES_NO, { chains: 4 }, 'no option "chains"'],
  ])('refuses what it cannot do (%#)', async (matrix, options, message) => {
    const error = await consensus(matrix, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
  });

  it('stops on a signal', async () => {
    const stop = new AbortController();
    const onProgress = ({ phase }) => phase === 'estimating' && stop.abort(new Error('enough'));
    await expect(consensus(YES_NO, { signal: stop.signal, onProgress })).rejects.toThrow('enough');
  });
});
