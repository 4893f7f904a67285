import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { largestFirst } from '../../src/findings/largest-first.js';
import { modelOf } from '../../src/commands/steps/reopen.js';
import { exportDraws, fit, merge, resume } from '../../src/index.js';
import { RunWriter } from '../../src/store/run-writer.js';
import { readRun } from '../../src/store/saved-run.js';
import { refusal } from '../data/helpers.js';
import { QUIZ, timeless } from '../store/support.js';
import { scratchFolder } from '../support/command.js';

const at = scratchFolder();
const RUN = { seed: 1, chains: 6, superchainSize: 2, warmup: 30, draws: 20, threads: 1 };
const OPTIONS = { ...RUN, multipleChoice: true, choices: 'seen', dontKnow: '?', checks: false };
const CULTURES = { ...OPTIONS, cultures: 2 };

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const tableIn = (...path) => parse(readFileSync(at(...path)), { columns: true, cast: true });

/** Every chain's draws of one scalar, at these places from 0. The array has one chunk. */
function zarrDraws(run, group, name, places) {
  const file = (part) => readFileSync(at(run, 'draws.zarr', group, name, part));
  const { shape, dtype } = JSON.parse(file('.zarray'));
  const { buffer } = new Uint8Array(file(shape.map(() => 0).join('.')));
  const values = new (dtype === '<f4' ? Float32Array : Uint8Array)(buffer);
  const scalar = places.reduceRight((index, place, axis) => index * shape[axis + 2] + place, 0);
  const length = shape[0] * shape[1];
  return Array.from(values.subarray(scalar * length, (scalar + 1) * length));
}

test.each([
  ['kept', {}],
  ['streamed', { draws: 30, memory: 0.12 }],
])('merged shards equal one run, with draws that are %s', async (name, more) => {
  const options = { ...CULTURES, ...more };
  const shards = [1, 2].map((shard) => at(`${name}-${shard}`));
  for (const [index, out] of shards.entries())
    await fit(QUIZ, { ...options, shard: `${index + 1}/2`, out });
  const whole = await fit(QUIZ, options);
  expect(whole.warnings.some(({ code }) => code === 'draws-not-kept')).toBe(name === 'streamed');
  expect(timeless(await merge(shards, { out: at(name) }))).toEqual(timeless(whole));
});

test('shards of other groups, or of another pivot, are not merged', async () => {
  const options = { ...OPTIONS, warmup: 1, draws: 1 };
  const groups = (first) => QUIZ.map((_, row) => (row < first ? 'x' : 'y'));
  await fit(QUIZ, { ...options, group: groups(5), shard: '1/2', out: at('g1') });
  await fit(QUIZ, { ...options, group: groups(6), shard: '2/2', out: at('g2') });
  expect(await refusal(merge([at('g1'), at('g2')], { out: at('g') }))).toMatch(/in `group`/);

  await fit(QUIZ, { ...options, cultures: 2, shard: '1/2', out: at('p1') });
  await startReversed('p2', { ...options, cultures: 2, shard: '2/2' });
  await resume(at('p2'));
  expect(await refusal(merge([at('p1'), at('p2')], { out: at('p') }))).toMatch(
    /number the cultures/,
  );
});

/** Saves a run before its first sweep, with a pivot that puts the smaller culture first. */
async function startReversed(name, options) {
  const stop = new AbortController();
  const onCheckpoint = () => stop.abort();
  await fit(QUIZ, { ...options, out: at(name), signal: stop.signal, onCheckpoint }).catch(() => 0);
  const run = await readRun(at(name));
  const { pivot } = run.settings.specification;
  const settings = {
    ...run.settings,
    specification: {
      ...run.settings.specification,
      pivot: [...pivot.slice(QUIZ.length), ...pivot.slice(0, QUIZ.length)],
    },
  };
  const writer = await RunWriter.create(
    at(name),
    { ...run, settings, chains: null },
    { force: true },
  );
  await writer.close();
}

test('every output lists the largest culture first, whatever the pivot', async () => {
  await startReversed('run', { ...CULTURES, saveWarmup: true });
  await resume(at('run'));
  const { cultures, respondents } = await resume(at('run'), { draws: 30 });
  const saved = await readRun(at('run'));
  expect(largestFirst(await modelOf(saved), saved.state).order).toEqual([1, 0]);
  expect(respondents.map(({ culture }) => culture).join('')).toBe('1111112222');
  expect(cultures[0].shareEstimate.mean).toBeGreaterThan(0.5);

  await exportDraws(at('run'), { out: at('draws.csv') });
  const draws = tableIn('draws.csv');
  const { answer, difficulty } = cultures[1].items[2];
  const scalars = [
    ['difficulty', [1, 2], difficulty.mean],
    ['bias', [2, 6], respondents[6].biasByLabel.c.mean],
    ['guess_rate', [3], respondents[3].guessRate.mean],
    ['mean_ability', [1], cultures[1].meanAbility.mean],
    ['membership', [9], 2, 1],
    ['key', [1, 2], 'abc'.indexOf(answer) + 1, 0],
  ];
  for (const [name, places, expected, digits = 5] of scalars) {
    const exported = mean(draws.map((row) => row[`${name}[${places.map((place) => place + 1)}]`]));
    expect(exported).toBeCloseTo(expected, digits);
    expect(mean(zarrDraws('run', 'posterior', name, places))).toBeCloseTo(exported, 6);
  }
  expect(mean(zarrDraws('run', 'warmup_posterior', 'membership', [9]))).toBeGreaterThan(1.5);

  const items = tableIn('run', 'items.csv');
  expect(items[QUIZ[0].length + 2]).toMatchObject({
    id: 3,
    culture: 2,
    answer,
    difficulty_mean: difficulty.mean,
  });
  expect(tableIn('run', 'respondents.csv')[9]).toMatchObject({ culture: 2 });
});

test('a resumed run keeps its groups, choices and "don\'t know"', async () => {
  const options = { ...OPTIONS, group: QUIZ.map((_, row) => (row < 6 ? 'x' : 'y')) };
  await fit(QUIZ, { ...options, draws: 10, out: at('groups') });
  const { cultures, respondents } = await resume(at('groups'), { draws: 20 });
  expect(await fit(QUIZ, options)).toMatchObject({ cultures, respondents });

  await exportDraws(at('groups'), { out: at('cells.csv'), cells: true });
  const cells = tableIn('cells.csv');
  expect(cells).toHaveLength(QUIZ.flat().length);
  expect(cells.find(({ respondent, item }) => respondent === 10 && item === 2)).toMatchObject({
    response: '?',
    answer: cultures[1].items[1].answer,
    probability_yes: '',
    culture: 2,
  });
});
