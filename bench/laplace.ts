/**
 * How near `em`'s errors for large data come to those of the whole information matrix, on sizes
 * that are just small enough for both: `node dist/bench/laplace.js`.
 */
import { specify } from '../src/options/model.js';
import { loadResponses } from '../src/options/load.js';
import { integratedProblemOf } from '../src/estimators/climbing/integration.js';
import { Kernel } from '../src/estimators/climbing/kernel.js';
import { laplaceVariances } from '../src/estimators/em/laplace.js';
import { approximateVariances } from '../src/estimators/em/large-laplace.js';
import { fit, simulate } from '../src/index.js';
import { logit } from '../src/math/special.js';
import { createGcmModel } from '../src/models/gcm/model.js';
import { simdModule } from '../src/platform/assets.js';
import { printTable, quantile } from './paper/table.js';

const SIZES = [
  { respondents: 8, items: 800, density: 1 },
  { respondents: 100, items: 150, density: 1 },
  { respondents: 280, items: 30, density: 1 },
  { respondents: 150, items: 1500, density: 0.02 },
];
const SEEDS = [1, 2, 3];

/** Each free logit's approximate error over its exact one. */
async function errorRatios(size: (typeof SIZES)[number], seed: number): Promise<number[]> {
  const data = await loadResponses((await simulate({ ...size, seed })).responses, {});
  const { respondents, items, baseRate } = await fit(data, {
    method: 'em',
    seed,
    starts: 2,
    threads: 1,
  });
  const estimates = [
    ...respondents.map(({ ability }) => ability),
    ...items.map(({ difficulty }) => difficulty),
    ...respondents.map(({ bias }) => bias),
    baseRate,
  ];
  const problem = integratedProblemOf(createGcmModel(data, specify({})));
  const mode = Float64Array.from(problem.free, (parameter) =>
    logit(estimates[parameter]?.mean ?? NaN),
  );
  const kernel = new Kernel(simdModule('climb'), problem, 'posterior');
  const exact = laplaceVariances(problem, mode, kernel);
  const approximate = approximateVariances(problem, mode, kernel);
  if (exact === null || approximate === null) throw new Error('The estimate is not at a mode.');
  return Array.from(approximate, (variance, index) => Math.sqrt(variance / exact[index]));
}

const rows: string[][] = [];
for (const size of SIZES) {
  const ratios: number[] = [];
  for (const seed of SEEDS) ratios.push(...(await errorRatios(size, seed)));
  const sorted = Float64Array.from(ratios).sort();
  rows.push([
    `${size.respondents} × ${size.items}, ${100 * size.density}% answered`,
    ...[0, 0.01, 0.5, 1].map((share) => quantile(sorted, share).toFixed(2)),
  ]);
}
printTable(
  'Approximate error over exact',
  ['Data', 'Least', '1% point', 'Median', 'Greatest'],
  rows,
);
