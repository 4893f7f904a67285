/** `ltrm`, `crm` and `ranking`, through the library's door. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { createResponses } from '../../src/data/responses.js';
import { settleBounds } from '../../src/data/sliders.js';
import { compare, fit, predict, simulate } from '../../src/index.js';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { correlation } from '../../src/math/vectors.js';
import { range } from '../support/chains.js';

const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
afterAll(() => rmSync(folder, { recursive: true }));

const RUN = {
  engine: 'simd',
  chains: 4,
  warmup: 150,
  draws: 100,
  seed: 1,
  threads: 1,
  checks: false,
};
const random = randomStream('1', 'ratings');
const truths = range(12).map((item) => 1950 + 5 * item);
/** The later respondents are the noisier. */
const years = range(16).map((at) => truths.map((truth) => truth + (2 + at) * drawNormal(random)));
const levels = years.map((row) =>
  row.map((year) => Math.max(1, Math.min(5, Math.round((year - 1940) / 13)))),
);
const ranks = years.map((row) => row.map((year) => 1 + row.filter((other) => other < year).length));
const meansOf = (rows, name) => rows.map((row) => row[name].mean);
const codesOf = ({ trust }) => trust.reasons.map(({ code }) => code);

test('crm gives the truth in the user’s units, holds what is known, and scores the rest', async () => {
  const truth = Object.fromEntries(truths.map((year, item) => [item + 1, year]));
  const { items, respondents, score } = await fit(years, {
    ...RUN,
    continuous: true,
    known: { 1: 1950 },
    truth,
  });
  expect([items[0].answer, items[0].truth.sd]).toEqual([1950, 0]);
  items
    .slice(1)
    .forEach(({ truth: own }, at) =>
      expect(Math.abs(own.mean - truths[at + 1])).toBeLessThan(4 * own.sd),
    );
  expect(correlation(meansOf(respondents, 'ability'), range(16))).toBeLessThan(-0.5);
  expect(score).toMatchObject({
    items: 11,
    correlation: correlation(meansOf(items, 'truth').slice(1), truths.slice(1)),
  });
});

test('a known level is the answer, and holds the truth near its thresholds', async () => {
  const { items, parameters } = await fit(levels, { ...RUN, ordinal: true, known: { 6: '5' } });
  expect(items[5]).toMatchObject({ answer: '5', known: true });
  expect(
    meansOf(
      parameters.thresholds.map((each) => ({ each })),
      'each',
    ),
  ).toMatchObject({ 0: 1.5, 3: 4.5 });
  expect(items[5].truth.mean).toBeGreaterThan(4.2);
});

test('a saved ranking has its ranks, its checks and its report, and scores new respondents', async () => {
  const out = join(folder, 'ranking');
  const { items, checks } = await fit(ranks, { ...RUN, ranked: true, checks: true, out });
  expect(
    correlation(
      items.map(({ answer }) => answer),
      range(12),
    ),
  ).toBeGreaterThan(0.95);
  for (const { answer, rank } of items)
    expect([rank.lower, answer, rank.upper].toSorted((a, b) => a - b)[1]).toBe(answer);
  expect(checks.eigenvalueRatio.pValue).toBeGreaterThan(0);
  expect(readFileSync(join(out, 'items.csv'), 'utf8')).toMatch(
    /^id,text,responses,answer,rank_lower,rank_upper,truth_mean/,
  );
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('Where the items stand');
  const orders = [range(12).map((at) => at + 1), range(12).map((at) => 1 + ((5 * at) % 12))];
  const [faithful, careless] = (await predict(out, orders)).respondents;
  expect(faithful.ability.lower).toBeGreaterThan(careless.ability.upper);
});

test('the verdict finds rival camps, which cultures then separate, and says when there is no consensus', async () => {
  const mixed = years.map((row, at) => (at % 2 ? row : row.map((_, item) => row[(5 * item) % 12])));
  const one = await fit(mixed, { ...RUN, continuous: true });
  expect(one.trust).toMatchObject({ usable: false, reasons: { 0: { code: 'rival-keys' } } });
  const two = await fit(mixed, { ...RUN, continuous: true, cultures: 2 });
  expect(new Set(two.respondents.map(({ culture }, at) => (culture + at) % 2)).size).toBe(1);
  expect(codesOf(two)).not.toContain('rival-keys');
  const noise = years.map((row) => row.map(() => drawNormal(random)));
  expect(codesOf(await fit(noise, { ...RUN, continuous: true }))).toContain('no-information');
});

test('compare finds the two cultures of simulated rankings', async () => {
  const parameters = { share: [0.5, 0.5] };
  const { responses, cultures } = await simulate({
    model: 'ranking',
    respondents: 20,
    items: 8,
    cultures: 2,
    parameters,
    seed: 1,
  });
  expect(cultures[1].items.map(({ answer }) => answer).toSorted()).toEqual([
    1, 2, 3, 4, 5, 6, 7, 8,
  ]);
  expect((await compare(responses, RUN)).choice.cultures).toBe(2);
});

test.each([
  [
    [0, 0, 0, 7, 40, 70, 70, 70],
    [0, 70],
  ],
  [
    [8, 30, 55, 100],
    [0, 100],
  ],
  [[0, 0, 0, 5, 12, 37], undefined],
  [[1.5, 30, 55, 98], undefined],
])('%j come from a slider with the ends %j', (label, bounds) => {
  const names = { respondents: ['a'], items: label.map((_, at) => String(at)), labels: [] };
  const data = createResponses(names, {
    respondent: label.map(() => 0),
    item: range(label.length),
    label,
  });
  expect(settleBounds(data, undefined)).toEqual(bounds);
  expect(() => settleBounds(data, [0, 20])).toThrow(/slider runs from 0 to 20/);
});
