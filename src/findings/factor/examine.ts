/** How well some factors give the items' covariances, and how many the correlations call for. */
import { quoteSome } from '../../data/phrases.js';
import { FactorLikelihood, FLOOR } from '../../estimators/factor/likelihood.js';
import { drawAt, maximize } from '../../estimators/factor/maximize.js';
import { parallelAnalysis } from '../../estimators/factor/parallel.js';
import { logConstant } from '../../estimators/factor/patterns.js';
import {
  independenceFit,
  saturatedFit,
  type Reference,
} from '../../estimators/factor/saturated.js';
import { chiSquareTail } from '../../math/chi-square.js';
import { groupBy } from '../../math/group-by.js';
import type { FactorSpecification } from '../../models/factor/specification.js';
import type { Subject } from '../fit.js';
import type { FactorResult, FitIndices } from './result.js';

const BISECTIONS = 40;

export async function examineFactors(
  { result, data }: Subject<FactorResult>,
  spec: FactorSpecification,
  signal?: AbortSignal,
): Promise<void> {
  const likelihood = new FactorLikelihood(data, spec);
  const { length } = data.items;
  const groups = [...groupBy(likelihood.patterns, ({ group }) => group).values()];
  result.parallelAnalysis = await parallelAnalysis(groups, length, signal);
  const saturated = await Promise.all(groups.map((own) => saturatedFit(own, length, signal)));

  let { logLikelihood } = result.fit;
  let residuals: ArrayLike<number> = result.items.map(({ residualSd }) => residualSd.mean);
  if (saturated.every((own) => own !== null)) {
    if (logLikelihood === null) {
      const { point, search } = await maximize(likelihood, { signal });
      [logLikelihood, residuals] = [search.objective, drawAt(likelihood, point).draw.residualSd];
    }
    const joined = (fits: readonly Reference[]): Reference => ({
      logLikelihood: fits.reduce((sum, own) => sum + own.logLikelihood, logConstant(data, spec)),
      parameters: fits.reduce((sum, own) => sum + own.parameters, 0),
    });
    const independent = joined(groups.map((own) => independenceFit(own, length)));
    result.fitIndices = indicesOf(
      result,
      { logLikelihood, parameters: likelihood.parameters },
      joined(saturated),
      independent,
    );
  }

  const spent = data.items.filter((_, item) => residuals[item] ** 2 < 2 * FLOOR);
  if (spent.length === 0) return;
  const outcome =
    result.method === 'mcmc'
      ? 'Only the prior keeps the estimate off 0'
      : `It was held at ${FLOOR}`;
  result.warnings.push({
    code: 'zero-uniqueness',
    message:
      `The likelihood is highest with no uniqueness at all for ${quoteSome(spent)} (a Heywood case). ${outcome}. ` +
      'There may be too many factors, too few items to one, or an item that repeats another.',
  });
}

function indicesOf(
  result: FactorResult,
  own: Reference,
  saturated: Reference,
  independent: Reference,
): FitIndices | null {
  const [{ chiSquare, df }, baseline] = [own, independent].map(({ logLikelihood, parameters }) => ({
    chiSquare: Math.max(0, 2 * (saturated.logLikelihood - logLikelihood)),
    df: saturated.parameters - parameters,
  }));
  if (df < 0) return null;
  const count = result.respondents.filter(({ responses }) => responses > 0).length;
  const groups = result.groups?.length ?? 1;
  const ifTested = (value: () => number): number | null => (df > 0 ? value() : null);
  // Steiger 1998, for several groups.
  const rmseaOf = (noncentrality: number): number =>
    Math.sqrt((groups * noncentrality) / (df * count));
  const excess = Math.max(0, chiSquare - df);
  const baseRatio = baseline.chiSquare / baseline.df;
  const lost = 1 + (2 * result.items.length + 5) / 6 + (2 * result.factors.length) / 3;
  return {
    ...{ chiSquare, df, chiSquareBartlett: chiSquare * (1 - (groups * lost) / count) },
    pValue: ifTested(() => chiSquareTail(chiSquare, df)),
    rmsea: ifTested(() => rmseaOf(excess)),
    rmseaLower: ifTested(() => rmseaOf(noncentralityAt(0.05, chiSquare, df))),
    rmseaUpper: ifTested(() => rmseaOf(noncentralityAt(0.95, chiSquare, df))),
    cfi: 1 - (excess / Math.max(excess, baseline.chiSquare - baseline.df) || 0),
    tli: ifTested(() => (baseRatio - chiSquare / df) / (baseRatio - 1)),
    baseline,
    saturatedLogLikelihood: saturated.logLikelihood,
  };
}

/** That at which `value` has this tail; 0 if even that leaves more. */
function noncentralityAt(tail: number, value: number, df: number): number {
  let [low, high] = [0, 2 * value + 50];
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (low + high) / 2;
    if (chiSquareTail(value, df, middle) < tail) low = middle;
    else high = middle;
  }
  return low;
}
