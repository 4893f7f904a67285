import { expect, test } from 'vitest';
import { responsesFromMatrix } from '../../src/data/matrix.js';
import { COLOURS, RAMP, SERIES } from '../../src/report/colours.js';
import { rankPanel, tracePanel } from '../../src/report/panels/chains.js';
import { histogram } from '../../src/report/panels/distribution.js';
import { heatMap } from '../../src/report/panels/heat-map.js';

const range = (length) => Array.from({ length }, (_, index) => index);
const seriesOf = (chains, draws, valueOf) => ({
  name: '',
  chains,
  sweeps: range(draws).map((draw) => draw + 1),
  values: Float32Array.from(range(chains * draws), (index) =>
    valueOf(index % chains, Math.floor(index / chains)),
  ),
});
const boxesOf = (matrix, arrangement) => {
  const axes = { x: '', y: '' };
  const { panels } = heatMap(responsesFromMatrix(matrix), [{ ...arrangement, axes }]);
  return Object.fromEntries(panels[0].layers.map(({ colour, spans }) => [colour, spans]));
};

test('trace bands are quantiles across the chains', () => {
  const series = seriesOf(41, 2, (chain, draw) => 100 * draw + ((7 * chain) % 41));
  const { layers } = tracePanel(series, [{ chain: 1, colour: '' }]);
  expect(layers.map(({ points }) => points[1].join())).toEqual(['2,101,139', '2,110,130', '2,107']);
});

test('a rank plot is flat for chains that agree, and picks out a group that does not', () => {
  const shares = (series) =>
    rankPanel(series, 2)
      .layers.slice(0, -1)
      .map(({ points }) => points.map(([, share]) => share));
  expect(shares(seriesOf(4, 50, (_, draw) => draw))).toEqual([0, 1].map(() => Array(10).fill(10)));
  const apart = shares(seriesOf(20, 45, (chain, draw) => draw + (chain < 2 ? 100 : 0)));
  expect(apart.at(-1)).toEqual([0, 0, 0, 0, 0, 0, 0, 0, 0, 100]);
});

test('a histogram counts every finite value, even if all are the same', () => {
  const counts = (values) =>
    histogram(values, {}, '', { bins: 2 }).layers[0].spans.map((s) => s[3]);
  expect(counts([0, 1, 3, 4, 4, NaN, Infinity])).toEqual([2, 3]);
  expect(counts([2, 2])).toEqual([2]);
});

test('a histogram can show one value among very many', () => {
  const [tall, lone] = histogram([...Array(10_000).fill(0), 1], {}, '', { showsTails: true })
    .layers[0].spans;
  expect(lone[3] / tall[3]).toBeGreaterThan(0.01);
  expect(lone[4]).toBe('1');
});

test('a heat map follows its order, and marks what goes against the key', () => {
  const matrix = [
    [1, 0, null],
    [1, 1, 1],
  ];
  expect(boxesOf(matrix, { respondents: [1, 0], items: [2, 1, 0], key: [1, 1, 0] })).toEqual({
    [SERIES[1]]: [[-0.5, -0.5, 0.5, 0.5]],
    [SERIES[0]]: [[0.5, 0.5, 1.5, 1.5]],
    [COLOURS.pale]: [
      [0.5, -0.5, 2.5, 0.5],
      [1.5, 0.5, 2.5, 1.5],
    ],
  });
});

test('a heat map of many respondents pools them', () => {
  const matrix = range(1000).map((row) => [1, row < 500 || row % 4 > 0 ? 1 : 0]);
  const boxes = boxesOf(matrix, { respondents: range(1000), items: [0, 1], key: [1, 1] });
  expect(Object.keys(boxes)).toEqual([RAMP[0], RAMP[2]]);
  expect(boxes[RAMP[2]]).toEqual(range(25).map((row) => [0.5, row + 24.5, 1.5, row + 25.5]));
});
