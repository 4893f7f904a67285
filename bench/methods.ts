/**
 * The tables of docs/guide/methods.md: `node dist/bench/methods.js FOLDER`. Each real data set is a folder
 * in FOLDER with `label.csv` and `truth.csv`. Every fit has its defaults, one thread and no checks.
 */
import { join } from 'node:path';
import { Command } from 'commander';
import { counted } from '../src/data/phrases.js';
import { ESTIMATOR_NAMES } from '../src/estimators/registry.js';
import type { Score } from '../src/findings/result.js';
import { percentage } from '../src/findings/wording/phrases.js';
import {
  consensus,
  fit,
  readResponses,
  simulate,
  type Estimate,
  type FitOptions,
  type FitResult,
  type Responses,
  type SimulateResult,
} from '../src/index.js';
import { mean, printTable } from './paper/table.js';
import { withCpuSeconds } from './support/cpu-time.js';
import { someOf, wholeNumber } from './support/flags.js';

const METHODS = ['mcmc', ...ESTIMATOR_NAMES, 'consensus'] as const;
type Contestant = (typeof METHODS)[number];

const SIMULATED = {
  '20x40': { respondents: 20, items: 40, density: 1 },
  '60x300': { respondents: 60, items: 300, density: 0.1 },
};
const REAL = ['bluebird', 'rte', 'product', 'trec'];
const SETS = [...Object.keys(SIMULATED), ...REAL];

/** Beyond these many responses, a method takes minutes. */
const MOST_RESPONSES: Partial<Record<Contestant, number>> = { smc: 5000, mcem: 30_000 };

interface Trial {
  readonly seconds: number;
  readonly score: Score;
  /** `null` for `consensus`, which has other parameters. */
  readonly result: FitResult | null;
  readonly converged: boolean;
}

const command = new Command()
  .argument('<folder>')
  .option('--methods <a,b>', 'default: all', someOf(METHODS))
  .option('--sets <a,b>', `among ${SETS.join(', ')} (default: all)`, someOf(SETS))
  .option('--replicates <n>', 'simulated data sets of each size', wholeNumber, 20)
  .option('--uncapped', 'run even the fits that take minutes')
  .parse();
const {
  methods = METHODS,
  sets = SETS,
  uncapped = false,
  replicates,
} = command.opts<{
  methods?: readonly Contestant[];
  sets?: string[];
  uncapped?: boolean;
  replicates: number;
}>();

async function attempt(
  method: Contestant,
  data: Responses,
  { truth, calibrate }: Pick<FitOptions, 'truth' | 'calibrate'>,
): Promise<Trial> {
  const [outcome, seconds] = await withCpuSeconds(async () =>
    method === 'consensus'
      ? consensus(data, { truth })
      : fit(data, { method, truth, seed: 1, threads: 1, checks: false, calibrate }),
  );
  const { score, warnings } = outcome;
  if (score === null) throw new Error('The fit was not scored.');
  const result = 'fit' in outcome ? outcome : null;
  console.error(method, seconds.toFixed(2), score.accuracy, ...warnings.map(({ code }) => code));
  const converged = (result?.convergence ?? result?.search)?.converged ?? true;
  return { seconds, score, result, converged };
}

function timeOf(trials: readonly Trial[]): string {
  const seconds = mean(trials.map((trial) => trial.seconds));
  const mark = trials.every(({ converged }) => converged) ? '' : ' †';
  return `${seconds.toFixed(seconds < 1 ? 2 : seconds < 10 ? 1 : 0)}${mark}`;
}

/** The root mean squared error, and the share of 95% intervals that hold the true value. */
function recovery(pairs: readonly (readonly [Estimate | null, number | null])[]): string[] {
  const known = pairs.flatMap(([estimate, truth]) =>
    estimate && truth !== null ? { ...estimate, truth } : [],
  );
  if (known.length === 0) return ['', ''];
  const covered = known.flatMap(({ lower, upper, truth }) =>
    lower === null || upper === null ? [] : Number(lower <= truth && truth <= upper),
  );
  return [
    Math.sqrt(mean(known.map((unit) => (unit.mean - unit.truth) ** 2))).toFixed(3),
    covered.length === 0 ? '' : percentage(mean(covered)),
  ];
}

function recoveries(trials: readonly Trial[], truths: readonly SimulateResult[]): string[] {
  const abilities = trials.flatMap(({ result }, replicate) =>
    truths[replicate].respondents.map(
      ({ ability }, unit) => [result?.respondents[unit].ability ?? null, ability] as const,
    ),
  );
  const difficulties = trials.flatMap(({ result }, replicate) =>
    truths[replicate].items.map(
      ({ difficulty }, unit) => [result?.items[unit].difficulty ?? null, difficulty] as const,
    ),
  );
  return [...recovery(abilities), ...recovery(difficulties)];
}

for (const [name, size] of Object.entries(SIMULATED)) {
  if (!sets.includes(name)) continue;
  const truths: SimulateResult[] = [];
  for (let seed = 1; seed <= replicates; seed++) truths.push(await simulate({ ...size, seed }));
  const rows: string[][] = [];
  let majority = NaN;
  for (const method of methods) {
    const trials: Trial[] = [];
    for (const { responses, items } of truths) {
      const key = Object.fromEntries(items.map(({ id, answer }) => [id, answer]));
      trials.push(await attempt(method, responses, { truth: key }));
    }
    const average = (of: (score: Score) => number): number =>
      mean(trials.map(({ score }) => of(score)));
    majority = average((score) => score.majority.accuracy);
    const key = [
      percentage(average((score) => score.accuracy)),
      average((score) => score.brier).toFixed(3),
    ];
    rows.push([`\`${method}\``, timeOf(trials), ...key, ...recoveries(trials, truths)]);
  }
  const header = [
    'Method',
    'CPU s',
    'Key right',
    'Brier',
    'Ability error',
    'Covered',
    'Difficulty error',
    'Covered',
  ];
  const vote = ['majority vote', '', percentage(majority)];
  printTable(
    `${size.respondents} × ${size.items}, ${100 * size.density}% answered, ${counted(replicates, 'data set')}`,
    header,
    [...rows, header.map((_, column) => vote.at(column) ?? '')],
  );
}

const real = REAL.filter((name) => sets.includes(name));
const rows = methods.map((method) => [`\`${method}\``]);
const vote = ['majority vote'];
for (const name of real) {
  const [labels, truth] = ['label.csv', 'truth.csv'].map((file) =>
    join(command.args[0], name, file),
  );
  const data = await readResponses(labels);
  let majority: number | undefined;
  for (const [row, method] of methods.entries()) {
    const isCapped = !uncapped && data.count > (MOST_RESPONSES[method] ?? Infinity);
    const trial = isCapped ? null : await attempt(method, data, { truth, calibrate: 'off' });
    majority ??= trial?.score.majority.accuracy;
    rows[row].push(percentage(trial?.score.accuracy), trial ? timeOf([trial]) : '');
  }
  vote.push(percentage(majority), '');
}
if (real.length > 0)
  printTable('Real data', ['Method', ...real.flatMap((name) => [name, 'CPU s'])], [...rows, vote]);
