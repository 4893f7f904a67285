import { expect, test } from 'vitest';
import { mostChains } from '../../../../src/engines/gpujs/runtime/limits.js';
import { cutPages } from '../../../../src/engines/gpujs/runtime/segments.js';
import { InputError } from '../../../../src/platform/errors.js';

const ROOMY = 2 ** 31;

/** Lines with these counts of No and Yes, whose responses are numbered in order. */
function linesOf(counts) {
  const starts = new Uint32Array(2 * counts.length + 1);
  counts.flat().forEach((count, group) => (starts[group + 1] = starts[group] + count));
  const others = new Uint32Array(starts.at(-1));
  for (let index = 0; index < others.length; index++) others[index] = index;
  return { count: counts.length, labels: 2, starts, others };
}

/** Each segment as its line and its three bounds, counted over all pages. */
function segmentsOf(pages) {
  return pages.flatMap(({ segments, others }) =>
    Array.from({ length: segments.size[1] }, (_, row) => {
      const [line, ...bounds] = segments.values.subarray(4 * row, 4 * row + 4);
      return [line, ...bounds.map((bound) => bound + others.values[0])];
    }),
  );
}

test('lines are cut evenly, and alike whatever the chains and the limit', () => {
  const lines = linesOf([
    [2, 3],
    [0, 0],
    [1000, 1400],
  ]);
  const expected = [
    [0, 0, 2, 5],
    [1, 5, 5, 5],
    [2, 5, 805, 805],
    [2, 805, 1005, 1605],
    [2, 1605, 1605, 2405],
  ];
  expect(segmentsOf(cutPages({ lines }, 1, 4, ROOMY))).toEqual(expected);
  const tight = cutPages({ lines }, 128, 4, 4096);
  expect(tight.length).toBeGreaterThan(2);
  expect(segmentsOf(tight)).toEqual(expected);
});

test('no page holds an index that float32 would round', () => {
  const responses = 2 ** 24 + 1001;
  const pages = cutPages({ lines: linesOf([[7, responses - 7]]) }, 1, 1, ROOMY);
  expect(pages.map(({ others }) => others.size[0] <= 2 ** 24)).toEqual([true, true]);
  expect(segmentsOf(pages).at(-1).at(-1)).toBe(responses);
});

test("no page has more rows than WebGPU's workgroups allow", () => {
  const count = 600_000;
  const starts = new Uint32Array(2 * count + 1);
  const pages = cutPages(
    { lines: { count, labels: 2, starts, others: new Uint32Array(0) } },
    1,
    1,
    ROOMY,
  );
  expect(pages.map(({ segments }) => segments.size[1])).toEqual([524_280, count - 524_280]);
});

test('a table is narrowed until its indices are exact, or else refused', () => {
  expect(mostChains(1e6, ROOMY)).toBe(16);
  expect(mostChains(2 ** 24, ROOMY)).toBe(1);
  expect(() => mostChains(2 ** 24 + 1, ROOMY)).toThrow(InputError);
});
