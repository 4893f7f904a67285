/** Holzinger and Swineford's tests, beside factanal and lavaan. */
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { fit, type Estimate, type FactorResult } from '../../src/index.js';
import { flat, gap, likelihoodGap, TOLERANCES, type Case, type Expected } from './case.js';

const { logLikelihood, parameter, relative } = TOLERANCES;

const Q_MATRIX = Array.from({ length: 9 }, (_, item) =>
  [0, 1, 2].map((at) => Number(Math.floor(item / 3) === at)),
);

function gapsOf(result: FactorResult, expected: Expected): Record<string, number> {
  const {
    items,
    factors,
    fitIndices,
    standardisation: { centres, scales },
  } = result;
  const index = (
    name: 'chiSquare' | 'chiSquareBartlett' | 'df' | 'cfi' | 'rmsea' | 'saturatedLogLikelihood',
    tolerance: number,
  ): number => gap(fitIndices?.[name] ?? NaN, expected[name], tolerance);
  const common = {
    likelihood: Math.max(
      likelihoodGap(result.fit, expected),
      index('saturatedLogLikelihood', logLikelihood),
    ),
    chiSquare: Math.max(
      ...(['chiSquare', 'chiSquareBartlett', 'df'] as const).map((name) =>
        index(name, 2 * logLikelihood),
      ),
    ),
    uniqueness: gap(
      items.map((item) => item.uniqueness.mean),
      expected.uniquenesses,
      parameter,
    ),
  };
  if (!expected.factorOfItem) {
    const loadings = items.map((item) => item.loadings.map(({ mean }) => mean));
    return {
      ...common,
      loadings: gap(loadings, expected.varimaxLoadings ?? expected.loadings ?? NaN, parameter),
      scales: gap([centres, scales], [expected.means ?? NaN, expected.sds ?? NaN], parameter),
    };
  }
  const own = flat(expected.factorOfItem).map((factor, item) => ({
    loading: items[item].loadings[factor - 1],
    slope: items[item].slopes[factor - 1],
    scale: scales[item],
  }));
  const residuals = items.map(({ residualSd }, item) => (scales[item] * residualSd.mean) ** 2);
  return {
    ...common,
    loadings: gap(
      own.map(({ loading }) => loading.mean),
      expected.standardisedLoadings,
      parameter,
    ),
    raw: gap(
      [own.map(({ slope, scale }) => scale * slope.mean), residuals],
      [expected.loadings ?? NaN, expected.residualVariances ?? NaN],
      parameter,
    ),
    correlations: gap(
      factors.map((factor) => factor.correlations.map(({ mean }) => mean)),
      expected.factorCorrelations,
      parameter,
    ),
    indices: Math.max(index('cfi', parameter / 10), index('rmsea', parameter / 10)),
  };
}

function rawErrors({ items, standardisation: { scales } }: FactorResult): number[] {
  return items.map(
    ({ slopes }, item) => scales[item] * Math.max(...slopes.map(({ sd }) => sd ?? NaN)),
  );
}

/** With exactly the fitted covariances. Their observed information is the fit's expected one. */
function idealResponses({
  items,
  factors,
  data,
  standardisation: { scales },
}: FactorResult): number[][] {
  const means = (estimates: readonly Estimate[]): number[] => estimates.map(({ mean }) => mean);
  const slopes = new Matrix(items.map((item) => means(item.slopes)));
  const covariance = slopes
    .mmul(new Matrix(factors.map((factor) => means(factor.correlations))))
    .mmul(slopes.transpose())
    .add(Matrix.diag(items.map((item) => item.residualSd.mean ** 2)));
  // Cosines of whole frequencies are centred and orthogonal.
  const { respondents } = data;
  const waves = Matrix.zeros(respondents, items.length).apply(function (this: Matrix, row, item) {
    this.set(row, item, Math.SQRT2 * Math.cos((2 * Math.PI * row * (item + 1)) / respondents));
  });
  const symmetric = Matrix.add(covariance, covariance.transpose()).div(2);
  const root = new CholeskyDecomposition(symmetric).lowerTriangularMatrix;
  return waves.mmul(root.transpose()).mulRowVector(scales).to2DArray();
}

export const FACTOR_CASES = Object.entries({
  factor1: { factors: 1 },
  factor2: { factors: 2 },
  factor3: { factors: 3 },
  confirmatory: { qMatrix: Q_MATRIX },
}).map(([name, options]): Case => ({
  set: 'holzinger',
  fit: name,
  async compare(expected, pathOf) {
    const result = await fit(pathOf('holzinger'), {
      model: 'factor',
      method: 'em',
      seed: 1,
      ...options,
    });
    const gaps = gapsOf(result, expected);
    if (!expected.loadingsSe) return { gaps };
    const errorGap = (own: FactorResult): number =>
      gap(rawErrors(own), expected.loadingsSe, (theirs) => relative * theirs);
    const ideal = await fit(idealResponses(result), {
      model: 'factor',
      method: 'em',
      seed: 1,
      ...options,
    });
    const note = `errors by the expected information, as lavaan's are; our observed ones differ by up to ${errorGap(result).toFixed(0)}%`;
    return { gaps: { ...gaps, errors: errorGap(ideal) }, note };
  },
}));
