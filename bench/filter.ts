/**
 * Whether the particle filter's evidence, and the error that it states, can be trusted:
 * `node dist/bench/filter.js exact|medical|simulated [SEEDS]`.
 *
 * - `exact`: one run of 32,768 particles on each exact case. It fails if the log evidence is off by
 *   over 0.1, or a mean by over 0.03.
 * - `medical`: default runs on the first five exact cases, over many seeds.
 * - `simulated`: the same on 40 × 40 responses, against the pooled estimate of all the seeds.
 */
import { readFileSync } from 'node:fs';
import { fit, simulate, type FitOptions, type FitResult, type Responses } from '../src/index.js';
import { normalize } from '../src/math/special.js';
import { assetPath } from '../src/platform/assets.js';
import { MEDICAL_CASES } from './support/medical-cases.js';

type Exact = Record<'ability' | 'bias' | 'difficulty' | 'probabilityYes', number[]> & {
  flags: string;
  baseRate: number;
  logEvidence: number;
};

interface Run {
  result: FitResult;
  evidence: number;
  error: number;
  seconds: number;
}

const MEDICAL = assetPath('examples/medical.csv');
const EXACT = JSON.parse(readFileSync(assetPath('examples/medical-exact.json'), 'utf8')) as Exact[];

const [study = 'exact', seeds = '30'] = process.argv.slice(2);

const rounded = (value: number): number => Number(value.toFixed(3));
const mean = (values: number[]): number => values.reduce((sum, x) => sum + x, 0) / values.length;
const rootMeanSquare = (values: number[]): number => Math.sqrt(mean(values.map((x) => x * x)));

async function run(source: string | Responses, options: FitOptions): Promise<Run> {
  const before = process.cpuUsage();
  const result = await fit(source, { ...options, method: 'smc', threads: 1 });
  return {
    result,
    evidence: result.filter?.logEvidence ?? NaN,
    error: result.filter?.logEvidenceError ?? NaN,
    seconds: process.cpuUsage(before).user / 1e6,
  };
}

function largestGap({ respondents, items, baseRate }: FitResult, exact: Exact): number {
  const gaps = [
    ...respondents.map(({ ability }, unit) => ability.mean - exact.ability[unit]),
    ...respondents.map(({ bias }, unit) => (bias?.mean ?? 0.5) - exact.bias[unit]),
    ...items.map(({ difficulty }, item) => (difficulty?.mean ?? 0.5) - exact.difficulty[item]),
    ...items.map(
      ({ modelProbabilities }, item) => modelProbabilities['1'] - exact.probabilityYes[item],
    ),
    (baseRate?.mean ?? 0.5) - exact.baseRate,
  ];
  return Math.max(...gaps.map(Math.abs));
}

async function calibrate(
  source: string | Responses,
  options: FitOptions,
  exact?: number,
): Promise<Record<string, number>> {
  const runs: Run[] = [];
  for (let seed = 1; seed <= Number(seeds); seed++)
    runs.push(await run(source, { ...options, seed }));
  const truth = exact ?? normalize(runs.map(({ evidence }) => evidence)).logMean;
  const misses = runs.map(({ evidence }) => evidence - truth);
  const within = (errors: number): number =>
    runs.filter(({ error }, index) => Math.abs(misses[index]) <= errors * error).length;
  return {
    bias: rounded(mean(misses)),
    actualError: rounded(rootMeanSquare(misses)),
    statedError: rounded(rootMeanSquare(runs.map(({ error }) => error))),
    within2: within(2),
    within3: within(3),
    runs: runs.length,
    cpuSeconds: rounded(mean(runs.map(({ seconds }) => seconds))),
  };
}

const rows: Record<string, Record<string, number>> = {};
if (study === 'exact') {
  for (const [index, exact] of EXACT.entries()) {
    const options = { ...MEDICAL_CASES[index], particles: 32768, seed: 1 };
    const { result, evidence, error, seconds } = await run(MEDICAL, options);
    const [miss, gap] = [evidence - exact.logEvidence, largestGap(result, exact)].map(rounded);
    rows[exact.flags] = { miss, error: rounded(error), gap, cpuSeconds: rounded(seconds) };
    if (!(Math.abs(miss) <= 0.1 && gap <= 0.03)) process.exitCode = 1;
  }
} else if (study === 'medical') {
  for (const [index, { flags, logEvidence }] of EXACT.slice(0, 5).entries())
    rows[flags] = await calibrate(MEDICAL, MEDICAL_CASES[index], logEvidence);
} else if (study === 'simulated') {
  const { responses } = await simulate({ respondents: 40, items: 40, seed: 1 });
  rows['40 × 40'] = await calibrate(responses, {});
} else {
  throw new Error('Choose exact, medical or simulated.');
}
console.table(rows);
