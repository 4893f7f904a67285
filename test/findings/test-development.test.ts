import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { asChoices, simulateTest } from '../../bench/support/flawed-tests.js';
import { groupFinding } from '../../src/findings/item-response/wording.js';
import { fit, predict, report, startTest } from '../../src/index.js';
import { sigmoid } from '../../src/math/special.js';

const EM = { model: '2pl', method: 'em', starts: 1, seed: 1, threads: 1 };
const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
afterAll(() => rmSync(folder, { recursive: true }));

const sum = (values) => values.reduce((total, value) => total + value, 0);
const flagsOf = ({ items }) =>
  items.flatMap(({ id, flags }) => flags.map((flag) => `${id} ${flag}`));
const reasonsOf = ({ trust }) => trust.reasons.map(({ code }) => code);
const groupsOf = (rows) => rows.map((_, respondent) => respondent % 2);

it('flags nothing in a sound test, whose tied sum scores stay in one band', async () => {
  const result = await fit(simulateTest({ hasEqualSlopes: true }, 1), { ...EM, model: 'rasch' });
  expect(flagsOf(result)).toEqual([]);
  expect(result.trust).toMatchObject({ usable: true, reasons: [] });
});

it('flags nothing in a short test with a steep item', async () => {
  const result = await fit(simulateTest({ respondents: 5000, items: 5 }, 5), EM);
  expect(result.items[0].discrimination.mean).toBeGreaterThan(2.5);
  expect(flagsOf(result)).toEqual([]);
});

it.each([
  [{ flaw: 'misfit', respondents: 2500, items: 12 }, ['1 misfit'], 'misfitting-items'],
  [{ flaw: 'reversed' }, ['1 reversed'], 'reversed-item'],
  [{ flaw: 'dependent' }, ['1 dependent', '2 dependent'], 'dependent-items'],
  [{ flaw: 'dif', hasGroups: true, respondents: 1500, density: 0.8 }, ['1 dif'], 'dif'],
])('finds %j', async (design, flags, reason) => {
  const rows = simulateTest(design, 1);
  const result = await fit(rows, { ...EM, group: design.hasGroups ? groupsOf(rows) : undefined });
  expect(flagsOf(result)).toEqual(flags);
  expect(reasonsOf(result)).toContain(reason);
});

it('finds a second ability, a respondent against the difficulties, and noise', async () => {
  const [two, odd, noise] = await Promise.all(
    ['dimensions', 'aberrant', 'noise'].map((flaw) =>
      fit(simulateTest({ flaw, items: 30, respondents: 400 }, 1), EM),
    ),
  );
  const parities = two.test.secondDimension.items.map((ids) => new Set(ids.map((id) => id % 2)));
  expect(parities.every(({ size }) => size <= 1)).toBe(true);
  expect(odd.respondents[0].flags).toEqual(['aberrant']);
  expect(noise.trust).toMatchObject({ usable: false, reasons: [{ code: 'no-information' }] });
});

it('has the information, S-X² and outfit that a sum over all patterns gives', async () => {
  const rows = simulateTest({ items: 5, respondents: 1500 }, 2);
  const { items, test } = await fit(rows, EM);
  const chance = (item, ability) =>
    sigmoid(items[item].discrimination.mean * (ability - items[item].difficulty.mean));
  const nodes = Array.from({ length: 141 }, (_, node) => node / 10 - 7);
  const weightsOf = (row) =>
    nodes.map((node) =>
      row.reduce(
        (weight, mark, item) => weight * Math.abs(1 - mark - chance(item, node)),
        Math.exp((-node * node) / 2),
      ),
    );
  const patterns = Array.from({ length: 32 }, (_, bits) =>
    items.map((_, item) => (bits >> item) & 1),
  );
  const massOf = (some) => sum(some.map((row) => sum(weightsOf(row))));

  const terms = [1, 2, 3, 4].map((score) => {
    const [possible, seen] = [patterns, rows].map((all) => all.filter((row) => sum(row) === score));
    const share = massOf(possible.filter(([first]) => first)) / massOf(possible);
    return (
      (sum(seen.map(([first]) => first)) - seen.length * share) ** 2 /
      (seen.length * share * (1 - share))
    );
  });
  expect(items[0].fit.sx2).toMatchObject({ statistic: expect.closeTo(sum(terms), 2), df: 2 });
  const squares = rows.map((row) => {
    const weights = weightsOf(row);
    const odds = (node) => chance(0, node) / (1 - chance(0, node));
    return (
      sum(nodes.map((node, at) => weights[at] * odds(node) ** (1 - 2 * row[0]))) / sum(weights)
    );
  });
  expect(items[0].fit.outfit).toBeCloseTo(sum(squares) / rows.length, 3);
  const at = test.abilities[25];
  const information = items.map(
    (own, item) => own.discrimination.mean ** 2 * chance(item, at) * (1 - chance(item, at)),
  );
  expect(test.information[25]).toBeCloseTo(sum(information), 3);
});

it('names a miskey by MCMC and from the saved run, which then takes raw choices', async () => {
  const rows = asChoices(simulateTest({ respondents: 200, items: 10 }, 1), 1);
  const key = new Map(rows[0].map((_, item) => [item + 1, item === 3 ? 2 : 0]));
  const out = join(folder, 'run');
  const fitted = await fit(rows, {
    model: '2pl',
    key,
    out,
    chains: 4,
    draws: 100,
    seed: 1,
    threads: 1,
  });
  expect(fitted.items.map(({ fit: own }) => own.likelyKey).filter(Boolean)).toEqual(['0']);
  expect(fitted.items[3]).toMatchObject({
    flags: expect.arrayContaining(['miskeyed']),
    fit: { key: '2' },
  });

  const page = join(folder, 'again.html');
  await report(out, { out: page, threads: 1 });
  expect(readFileSync(page, 'utf8')).toContain('looks right');
  const [{ ability, sumScore }] = (await predict(out, rows.slice(0, 1))).respondents;
  expect(sumScore).toBe(fitted.respondents[0].sumScore);
  await expect(predict(out, [rows[0].with(0, 7)])).rejects.toThrow(/these responses have "7"/);
  const test = await startTest(out);
  rows[0].forEach((choice, item) => test.answer(String(item + 1), choice));
  expect(test.state().ability.mean).toBeCloseTo(ability.mean, 1);
});

it.each(['em', 'mcem'])(
  '%s names an unused level, and keeps its thresholds finite',
  async (method) => {
    const rows = simulateTest({ respondents: 60, items: 5, levels: 3 }, 1).map(
      ([first, ...rest]) => [first && 2, ...rest],
    );
    const { items, warnings } = await fit(rows, { ...EM, model: 'gpcm', method });
    expect(warnings.map(({ code }) => code)).toEqual(
      expect.arrayContaining(['unused-level', 'regularized-estimates']),
    );
    expect(Math.max(...items[0].intercepts.map(({ mean }) => Math.abs(mean)))).toBeLessThan(9);
  },
);

it('scores one new member of a group, though an item has fewer levels', async () => {
  const rows = simulateTest({ respondents: 100, items: 4, levels: 3 }, 1).map(
    ([first, ...rest]) => [Math.min(first, 1), ...rest],
  );
  const out = join(folder, 'levels');
  const fitted = await fit(rows, { ...EM, model: 'graded', group: groupsOf(rows), out });
  const { respondents } = await predict(out, rows.slice(1, 2), { group: [1] });
  expect(respondents[0].ability.mean).toBeCloseTo(fitted.respondents[1].ability.mean, 1);
  expect((await startTest(out, { group: '1' })).next()).not.toBeNull();
});

it('says nothing for a group that is too small to compare', () => {
  const items = [{ flags: [], fit: { dif: { shifts: [0.1, -0.1, null] } } }];
  const { answer, detail } = groupFinding({ items }, ['a', 'b', 'c']);
  expect(answer).toBe('In part.');
  expect(detail).toMatch(/respondents of .a. and .b.\. Too few are in .c. to tell/);
});
