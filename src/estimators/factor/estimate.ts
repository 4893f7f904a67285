/** Factor analysis by maximum likelihood, with errors from the observed information. */
import { counted, quoteSome } from '../../data/phrases.js';
import { lineLength } from '../../data/responses.js';
import { whitening } from '../../math/cholesky.js';
import { dot, identity, rowsOf, step } from '../../math/vectors.js';
import type { FactorSpecification } from '../../models/factor/specification.js';
import { InputError, type Warning } from '../../platform/errors.js';
import { takeTurns } from '../../platform/threads.js';
import type { Estimator, EstimatorSetup, Marginals } from '../estimator.js';
import { Site } from '../objective/surface.js';
import { loadEstimator } from '../registry.js';
import { requireSimd } from '../simd-only.js';
import { FactorLikelihood, FLOOR } from './likelihood.js';
import { drawAt, loadingsOf, maximize } from './maximize.js';
import { standardRow } from './patterns.js';

const NORMAL_POINT = 1.959963984540054;

/** The lengths of differences: in a coordinate, and in standard errors. */
const [STEP, NUDGE] = [1e-6, 1e-3];

/** So many take some seconds to invert. */
const MOST_FOR_ERRORS = 2500;

/** Intervals are cut to these. */
const RANGES: Partial<Record<string, readonly [number, number]>> = {
  ...{ uniqueness: [0, 1], partials: [0, 1], correlations: [-1, 1] },
  ...{ residualSd: [0, Infinity], factorSd: [0, Infinity] },
};

const NOT_CONVERGED: Warning = {
  code: 'not-converged',
  message:
    'The search stopped short of the maximum, so the estimates may be off. Raise --time-limit, or fit fewer factors.',
};
const FLAT: Warning = {
  code: 'not-identified',
  message:
    'The likelihood is flat in some direction, so other loadings fit as well as these, and there are no standard errors.',
};
const TOO_COSTLY: Warning = {
  code: 'no-standard-errors',
  message:
    'There were too many parameters, or too little time, to find standard errors. Use --method mcmc.',
};

export function byMaximum(spec: FactorSpecification): Estimator {
  return async ({ data }, setup) => {
    const engine = requireSimd('em', setup);
    const fewest = spec.factors.length + 3;
    const thin = data.items.filter((_, item) => lineLength(data.byItem, item) < fewest);
    if (thin.length > 0)
      throw new InputError(
        `With ${counted(spec.factors.length, 'factor')}, --method em needs ${fewest} responses to an item, and there are fewer to ${quoteSome(thin)}. Use --method mcmc.`,
      );
    const likelihood = new FactorLikelihood(data, spec);
    const { point, search } = await maximize(likelihood, setup);
    const errors = search.converged ? await errorsAt(likelihood, point, setup) : NOT_CONVERGED;
    return {
      engine,
      reals: await describe(likelihood, point, Array.isArray(errors) ? errors : null, setup),
      probabilities: new Float64Array(),
      likelihood: { logLikelihood: search.objective, parameters: likelihood.parameters },
      ...{ meanDeviance: null, search, filter: null },
      warnings: Array.isArray(errors) ? [] : [errors],
    };
  };
}

/** The general method finds a point, which is then rotated and scored like the maximum. */
export function byMcem(spec: FactorSpecification): Estimator {
  return async (model, setup) => {
    const found = await (await loadEstimator('mcem'))(model, setup);
    const likelihood = new FactorLikelihood(model.data, spec);
    const point = likelihood.pointOf((name) => found.reals[name]?.estimate ?? new Float64Array());
    return { ...found, reals: await describe(likelihood, point, null, setup) };
  };
}

/** Vectors whose outer products add up to the coordinates' covariance; or why there are none. */
async function errorsAt(
  likelihood: FactorLikelihood,
  point: Float64Array,
  { signal, deadline }: EstimatorSetup,
): Promise<Float64Array[] | Warning> {
  const free = [...point.keys()].filter((at) => likelihood.isFree[at] === 1);
  if (free.length > MOST_FOR_ERRORS) return TOO_COSTLY;
  const gradientAt = (own: Float64Array): Float64Array =>
    likelihood.evaluate(new Site(own)).gradient;
  const [here, columns] = [gradientAt(point), new Array<Float64Array>()];
  for (const at of free) {
    await takeTurns(signal);
    if (performance.now() >= deadline) return TOO_COSTLY;
    const there = gradientAt(point.with(at, point[at] + STEP));
    columns.push(Float64Array.from(free, (other) => (here[other] - there[other]) / STEP));
  }
  const rows = columns.map((own, row) => own.map((value, at) => (value + columns[at][row]) / 2));
  // The likelihood cannot see a turn of the factors, nor can a rotated estimate. So any information will do there.
  for (const turn of likelihood.spec.isConfirmatory ? [] : turnsAt(likelihood, point))
    for (const [at, row] of rows.entries())
      step(row, row, likelihood.data.respondents.length * turn[at], turn);

  const sizes = rows.map((row, at) => row[at]);
  const whiten = whitening(rows);
  // A pivot this small is the differences' own error.
  if (whiten === null || rows.some((row, at) => row[at] ** 2 < 100 * STEP * sizes[at])) return FLAT;
  const whitened = identity(free.length).map((unit) => whiten(unit));
  return free.map((_, row) => {
    const error = new Float64Array(point.length);
    free.forEach((at, place) => (error[at] = whitened[place][row]));
    return error;
  });
}

/** For each pair of factors, the way that the slopes go as those turn. */
function turnsAt(likelihood: FactorLikelihood, point: Float64Array): Float64Array[] {
  const slopesOf = (own: Float64Array): Float64Array[] =>
    rowsOf(likelihood.partsOf(own).slopes, likelihood.factors);
  return slopesOf(point).flatMap((first, at, all) =>
    all.slice(0, at).map((second, other) => {
      const turn = new Float64Array(point.length);
      slopesOf(turn)[at].set(second);
      slopesOf(turn)[other].set(first.map((value) => -value));
      return turn;
    }),
  );
}

/** The delta method, by differences, and so through the rotation too. */
async function describe(
  likelihood: FactorLikelihood,
  point: Float64Array,
  errors: readonly Float64Array[] | null,
  { scores: scoring, signal }: EstimatorSetup,
): Promise<Record<string, Marginals>> {
  const { draw, axes } = drawAt(likelihood, point);
  const pivot = loadingsOf(draw, likelihood.factors);
  const scores = scoresAt(likelihood, point, axes);
  const estimates: Record<string, Float64Array> = { ...draw, scores: scores.means };
  const variances: Record<string, Float64Array> = {
    ...Object.fromEntries(
      Object.entries(draw).map(([name, own]) => [name, own.map(() => (errors ? 0 : NaN))]),
    ),
    scores: scores.variances,
  };
  for (const error of errors ?? []) {
    await takeTurns(signal);
    const near = point.map((value, at) => value + NUDGE * error[at]);
    const moved = drawAt(likelihood, near, pivot);
    if (scoring === 'laplace') moved.draw.scores = scoresAt(likelihood, near, moved.axes).means;
    for (const [name, own] of Object.entries(moved.draw))
      own.forEach(
        (value, at) => (variances[name][at] += ((value - estimates[name][at]) / NUDGE) ** 2),
      );
  }
  // On its boundary an estimate has no normal error.
  draw.residualSd.forEach((sd, item) => {
    if (sd ** 2 < 2 * FLOOR) variances.residualSd[item] = variances.uniqueness[item] = NaN;
  });

  const marginals = Object.entries(estimates).map(([name, estimate]): [string, Marginals] => {
    const [sd, [least, most] = [-Infinity, Infinity]] = [
      variances[name].map(Math.sqrt),
      RANGES[name],
    ];
    const [lower, median, upper] = [-NORMAL_POINT, 0, NORMAL_POINT].map((reach) =>
      estimate.map((value, at) => Math.max(least, Math.min(most, value + reach * sd[at]))),
    );
    return [name, { estimate, sd, lower, median, upper, mcse: null }];
  });
  return Object.fromEntries(marginals);
}

/** Each respondent's posterior, given the point, as `[factor][respondent]`. */
function scoresAt(
  likelihood: FactorLikelihood,
  point: Float64Array,
  axes: readonly Float64Array[],
): Record<'means' | 'variances', Float64Array> {
  const { data, spec, patterns, posterior } = likelihood;
  const populations = likelihood.populationsAt(point);
  const { length } = data.respondents;
  const [means, variances] = [0, 1].map(() => new Float64Array(axes.length * length));
  for (const { group, items, respondents } of patterns) {
    const { root, mean, factorMean } = populations[group];
    const { covariance, gains } = posterior;
    posterior.take(items, populations[group]);
    const forms = axes.map((axis) => {
      const onStandard = axis.map((_, at) =>
        root.reduce((sum, row, old) => sum + axis[old] * row[at], 0),
      );
      const weights = new Float64Array(items.length).map((_, place) =>
        dot(gains[place], onStandard),
      );
      return {
        weights,
        base: weights.reduce(
          (sum, weight, place) => sum - weight * mean[items[place]],
          dot(axis, factorMean),
        ),
        variance: dot(
          onStandard,
          Float64Array.from(covariance, (row) => dot(row, onStandard)),
        ),
      };
    });
    for (const respondent of respondents) {
      const row = standardRow(data, spec, respondent);
      forms.forEach(({ weights, base, variance }, at) => {
        means[at * length + respondent] = base + dot(weights, row);
        variances[at * length + respondent] = variance;
      });
    }
  }
  return { means, variances };
}
