import { describe, expect, test } from 'vitest';
import { haveModesHeld } from '../../src/diagnostics/census.js';
import { familyWiseScore } from '../../src/diagnostics/thresholds.js';
import { assessMadeUp } from '../support/made-up-chains.js';

const many = { chains: 512, superchainSize: 16, draws: 100 };
const range = (length) => Array.from({ length }, (_, index) => index);

describe('sound chains', () => {
  test('pass, though their split R-hat is 1.08', async () => {
    const { problem, summaries, census } = await assessMadeUp(many);
    expect(Math.min(...summaries.rhat)).toBeGreaterThan(1.06);
    expect(problem).toBeNull();
    expect(census).toMatchObject({ mainModes: 1, stuck: [], modes: [range(512)] });
  });

  test.each([
    { chains: 1, superchainSize: 1, draws: 10_000 },
    { chains: 4, superchainSize: 2, draws: 2500 },
    { chains: 64, superchainSize: 1, draws: 150 },
    { chains: 4096, superchainSize: 16, draws: 100 },
    { chains: 16, superchainSize: 4, draws: 100, scalars: 3000, correlation: 0 },
  ])('pass with $chains chains of $draws draws', async (layout) => {
    expect((await assessMadeUp(layout)).problem).toBeNull();
  });

  test('pass with a constant among the scalars, and a key that never changes', async () => {
    const alter = (value, { scalar }) => (scalar === 0 ? 1 : value);
    expect(
      (await assessMadeUp({ ...many, alter, events: range(512).map(() => 1) })).problem,
    ).toBeNull();
  });

  test.each([false, true])('a constant has no R-hat or ESS (streamed: %s)', async (isStreamed) => {
    for (const superchainSize of [1, 3, 4, 7, 10, 15]) {
      const { summaries } = await assessMadeUp({
        chains: 2 * superchainSize,
        superchainSize,
        draws: 20,
        alter: (_, { scalar }) => (scalar + 1) / 20,
        isStreamed,
      });
      for (const name of ['rhat', 'nestedRhat', 'essBulk', 'mcse'])
        expect(summaries[name].filter((value) => !Number.isNaN(value))).toHaveLength(0);
    }
  });
});

describe('unsound chains', () => {
  test.each([3, 6])('one chain among 512, off by %i sd on one scalar, is named', async (offset) => {
    const alter = (value, { scalar, chain }) => value + (scalar === 4 && chain === 77 ? offset : 0);
    const { problem, census, summaries } = await assessMadeUp({ ...many, alter });
    expect(summaries.nestedRhat[4]).toBeLessThan(1.01);
    expect([problem, census.stuck]).toEqual(['stuck', [77]]);
  });

  test('several stuck chains do not hide each other', async () => {
    const alter = (value, { chain }) => value + (chain % 50 === 0 ? 3.5 : 0);
    const { census } = await assessMadeUp({ ...many, alter });
    expect(census.stuck).toEqual(range(11).map((index) => 50 * index));
  });

  test('chains frozen at their own points are caught, though their ESS is over 400', async () => {
    const { problem, summaries, census } = await assessMadeUp({
      ...many,
      alter: (_, { first }) => first,
    });
    expect(Math.min(...summaries.essBulk)).toBeGreaterThan(400);
    expect([problem, census.stuck.length, census.modes.length]).toEqual(['frozen', 512, 1]);
  });

  test('one chain frozen in the middle of the posterior is named', async () => {
    const { problem, census } = await assessMadeUp({
      ...many,
      alter: (value, { chain }) => (chain === 9 ? 0 : value),
    });
    expect([problem, census.stuck]).toEqual(['frozen', [9]]);
  });

  test('one scalar that barely moves in any chain is caught', async () => {
    const alter = (value, { scalar, first }) => (scalar === 2 ? first + 0.01 * value : value);
    expect((await assessMadeUp({ ...many, alter })).problem).not.toBeNull();
  });

  test('superchains that remember their starts by a third of an sd disagree', async () => {
    const alter = (value, { scalar, chain }) =>
      value + (scalar === 0 ? (Math.floor(chain / 16) % 2) * 0.66 - 0.33 : 0);
    expect((await assessMadeUp({ ...many, alter })).problem).toBe('disagreement');
  });

  test('slow chains are imprecise, and are not taken for modes', async () => {
    const { problem, census, isSettled } = await assessMadeUp({
      chains: 32,
      superchainSize: 1,
      draws: 100,
      scalars: 500,
      correlation: 0.995,
    });
    expect([problem, census.modes.length, isSettled]).toEqual(['imprecise', 1, false]);
  });

  test.each([1, 3, 9])('%i draws are too few to judge', async (draws) => {
    expect((await assessMadeUp({ ...many, draws, correlation: 0 })).problem).toBe('short');
  });
});

describe('the census', () => {
  test('finds modes that differ in a parameter, largest first, and calls a tiny one stuck', async () => {
    const modeOf = (chain) => (chain === 5 ? 2 : Number(chain % 3 === 0));
    const alter = (value, { scalar, chain }) => value + (scalar === modeOf(chain) ? 10 : 0);
    const { problem, census } = await assessMadeUp({ ...many, alter });
    expect(problem).toBe('modes');
    expect(census.modes).toEqual(
      [0, 1, 2].map((mode) => range(512).filter((chain) => modeOf(chain) === mode)),
    );
    expect([census.mainModes, census.stuck]).toEqual([2, [5]]);
  });

  test('finds modes that differ only in their keys, even with two chains', async () => {
    const { problem, census } = await assessMadeUp({
      chains: 2,
      superchainSize: 1,
      draws: 500,
      events: [0.5, 0.55, 0.001, 0.995],
    });
    expect([problem, census.modes, census.stuck]).toEqual(['modes', [[0], [1]], []]);
  });

  test('modes have held only if their chains stayed', () => {
    const census = (...modes) => ({
      modes,
      mainModes: modes.filter((mode) => mode.length > 1).length,
    });
    expect(haveModesHeld(census([0, 1, 2], [3, 4]), census([0, 1, 2], [3, 4]))).toBe(true);
    expect(haveModesHeld(census([0, 1, 2], [3, 4]), census([0, 1, 3], [2, 4]))).toBe(false);
    expect(haveModesHeld(census([0, 1, 2], [3], [4]), census([0, 1, 2, 3], [4]))).toBe(false);
    expect(haveModesHeld(census([0, 1, 2, 3, 4]), census([0, 1, 2, 3, 4]))).toBe(false);
  });
});

test('the family-wise score is the normal quantile, or a little above', () => {
  // R: qnorm(0.01 / c(10, 200000), lower.tail = FALSE)
  for (const [tests, quantile] of [
    [10, 3.090232],
    [200_000, 5.326724],
  ]) {
    expect(familyWiseScore(tests) - quantile).toBeGreaterThan(0);
    expect(familyWiseScore(tests) - quantile).toBeLessThan(0.03);
  }
});
