/**
 * Our point estimates of the item response models beside those of mirt and TAM:
 * `node dist/bench/peers/item-response.js FOLDER`. FOLDER has NAME.csv and NAME-expected.json for each set.
 * Each figure is the largest gap as a share of its tolerance, so 1 or less passes.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import type { ItemResponseResult } from '../../src/findings/item-response.js';
import { fit, type Estimate } from '../../src/index.js';
import * as stated from '../../src/model/public.js';
import { mean, printTable } from '../paper/table.js';

const SETS = ['lsat6', 'lsat7', 'sat12', 'sat12-raw', 'science'];
const PARAMETERS = ['difficulty', 'discrimination', 'guessing', 'thresholds'] as const;

/** A standard deviation under which a prior is as good as flat. */
const FLAT = 1000;

const { add, divide, exp, multiply, normal, sigmoid } = stated;

const LOGIT_PRIOR = stated.model('logit-prior', { responses: 'binary' }, (model) => {
  const ability = model.respondent('ability', normal(0, 1));
  const slope = model.item('discrimination', normal(1, 1));
  const intercept = model.item('intercept', normal(0, 3));
  const guess = model.item('logitGuessing', normal(-1.4, 0.5));
  const knowing = exp(add(multiply(slope, ability), intercept));
  model.response(stated.bernoulli(divide(add(knowing, sigmoid(guess)), add(knowing, 1))));
  model.derive('guessing', sigmoid(guess));
  model.derive('difficulty', divide(multiply(-1, intercept), slope));
  model.regularize([guess]);
});

const FITS: Record<string, object | undefined> = {
  raschMml: { model: 'rasch' },
  raschJml: { model: 'rasch', method: 'jml' },
  '2pl': { model: '2pl' },
  // It has no finite maximum, so only its log-likelihood is a guide, and a rough one.
  '3pl': { model: '3pl', discriminationPrior: [1, FLAT], guessingPrior: [1e-3, 1e-3] },
  '3plLogitPrior': { model: LOGIT_PRIOR },
  // The mode of Beta(5, 17) as a probability is that of Beta(4, 16) as a logit.
  '3plBetaPrior': { model: '3pl', discriminationPrior: [1, FLAT], guessingPrior: [4, 16] },
  graded: { model: 'graded' },
  gpcm: { model: 'gpcm' },
};

type Numbers = number | Numbers[];
type Expected = Partial<Record<string, Numbers>> & { logLikelihood: number };

const listOf = (numbers: Numbers | undefined): number[] =>
  [numbers ?? []].flat().flatMap((each) => (typeof each === 'number' ? each : listOf(each)));
const [folder] = program.argument('<folder>').parse().args;

/** Raw choices are marked against the key beside them. */
function rowsOf(set: string): (number | null)[][] {
  const read = (name: string): string[][] =>
    readFileSync(join(folder, `${name}.csv`), 'utf8')
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.split(',').slice(1));
  const key = set.endsWith('-raw') ? read(set.replace(/raw$/, 'key')).flat() : null;
  return read(set).map((row) =>
    row.map((cell, item) => (cell === '' ? null : Number(key ? cell === key[item] : cell))),
  );
}

function largest(ours: number[], theirs: number[], tolerance: (at: number) => number): number {
  return Math.max(0, ...theirs.map((value, at) => Math.abs(ours[at] - value) / tolerance(at)));
}

function gapsOf(
  name: string,
  result: ItemResponseResult,
  expected: Expected,
  sums: number[],
): number[] {
  const least = name.startsWith('3pl') ? 0.01 : 0.002;
  const ours = new Map<string, Estimate[]>(
    PARAMETERS.map((each) => [
      each,
      result.items.flatMap((item) => item[each] ?? []) as Estimate[],
    ]),
  ).set('abilitySd', [result.parameters.abilitySd ?? []].flat() as Estimate[]);
  const abilities = result.respondents.map(({ ability }) => ability as Estimate);
  const isJoint = result.method === 'jml';
  const origin = isJoint ? mean((ours.get('difficulty') ?? []).map((each) => each.mean)) : 0;
  const meansOf = (all: Estimate[]): number[] => all.map((each) => each.mean - origin);
  const errorsOf = (all: Estimate[]): number[] => all.map(({ sd }) => sd ?? NaN);

  let [estimates, errors] = [0, 0];
  for (const [parameter, own] of ours) {
    const theirs = isJoint ? [] : listOf(expected[`${parameter}Se`]);
    const tolerance = (at: number): number => Math.max(least, 0.01 * (theirs.at(at) ?? 0));
    estimates = Math.max(estimates, largest(meansOf(own), listOf(expected[parameter]), tolerance));
    errors = Math.max(
      errors,
      largest(errorsOf(own), theirs, (at) => 0.01 * theirs[at]),
    );
  }
  const bySum = listOf(expected.sumScores).map((sum) => abilities[sums.indexOf(sum)]);
  const scores = Math.max(
    largest(meansOf(abilities), listOf(expected.eap), () => least),
    largest(errorsOf(abilities), listOf(expected.eapSd), () => least),
    largest(meansOf(bySum), listOf(expected.abilityBySumScore), () => least),
  );
  const { logLikelihood, aic, bic } = result.fit;
  const criteria = largest(
    [aic ?? NaN, bic ?? NaN],
    listOf([expected.aic ?? [], expected.bic ?? []]),
    () => 0.02,
  );
  const reached = logLikelihood ?? result.search?.objective ?? NaN;
  return [Math.abs(reached - expected.logLikelihood) / 0.01, criteria, estimates, errors, scores];
}

const table: string[][] = [];
for (const set of SETS) {
  const text = readFileSync(join(folder, `${set}-expected.json`), 'utf8');
  const { fits } = JSON.parse(text) as { fits: Record<string, Expected> };
  const rows = rowsOf(set);
  const sums = rows.map((row) => row.reduce<number>((sum, cell) => sum + (cell ?? 0), 0));
  const data = set.endsWith('-raw') ? rows : join(folder, `${set}.csv`);
  for (const [name, expected] of Object.entries(fits).filter(([each]) => FITS[each])) {
    const options = { method: 'em', seed: 1, threads: 1, ...FITS[name] } as const;
    const result = (await fit(data, options)) as unknown as ItemResponseResult;
    const gaps = gapsOf(name, result, expected, sums);
    const passes = gaps.every((gap) => gap <= 1);
    const note = `ours ${result.fit.logLikelihood?.toFixed(2)}, theirs ${expected.logLikelihood.toFixed(2)}`;
    if (name === '3pl') table.push([set, name, ...gaps.map(() => ''), note]);
    else table.push([set, name, ...gaps.map((gap) => gap.toFixed(2)), passes ? 'yes' : 'NO']);
    if (!passes && name !== '3pl') process.exitCode = 1;
  }
}
const header = [
  'Data',
  'Fit',
  'Log-likelihood',
  'AIC, BIC',
  'Estimates',
  'Errors',
  'Scores',
  'Passes',
];
printTable('Gaps from the peers, as shares of the tolerances', header, table);
