/** Reasons not to use a factor analysis, or to take it as rough. */
import { fixed } from '../../data/figures.js';
import { counted, quote } from '../../data/phrases.js';
import { chiSquareTail } from '../../math/chi-square.js';
import { mostFactors } from '../../models/factor/identification.js';
import type { FactorSpecification } from '../../models/factor/specification.js';
import type { ModelFit } from '../fit.js';
import type { Doubt, Remedy } from '../trust/doubt.js';
import { INSPECT } from '../trust/remedies.js';
import { isUnconverged } from '../wording/phrases.js';
import type { FactorResult, FitIndices } from './result.js';

/** A misfit must be significant at this level, and then is judged by its size. */
const LEVEL = 0.005;
const RMSEA = { close: 0.06, poor: 0.1 };
const POOR_CFI = 0.9;

/** Items must correlate at this level, to have any factor. */
const SPHERICITY_LEVEL = 0.01;

const LIKE_ONE = 0.98;

export function doubtFactors({ result: plain, settings }: ModelFit): Doubt[] {
  const result = plain as FactorResult;
  const { isConfirmatory } = settings.specification as unknown as FactorSpecification;
  const { factors, items, fitIndices, parallelAnalysis, warnings } = result;
  const [{ length }, found] = [factors, parallelAnalysis?.factors];
  const withFactors = (wanted: number): Remedy | undefined => {
    const count = Math.max(1, Math.min(wanted, mostFactors(items.length)));
    if (count === length && !isConfirmatory) return undefined;
    return {
      advice: `${isConfirmatory ? 'See where the items load without --q-matrix,' : 'Fit again'} with --factors ${count}.`,
      options: (asked) => ({
        ...asked,
        qMatrix: undefined,
        shard: undefined,
        factors: count,
        rotation: count === 1 ? undefined : isConfirmatory ? 'oblimin' : asked.rotation,
      }),
    };
  };
  const fewer = withFactors(Math.min(found ?? length, length - 1));

  const { baseline } = fitIndices ?? {};
  if (
    found === 0 ||
    (baseline && chiSquareTail(baseline.chiSquare, baseline.df) > SPHERICITY_LEVEL)
  ) {
    const message = 'The items correlate no more than noise would, so there is no factor to find.';
    const remedy = {
      ...INSPECT,
      advice:
        'See that the file was read as you meant. If so, it takes more respondents, or other items.',
    };
    return [{ code: 'no-common-factor', about: 'data', isDecisive: true, message, remedy }];
  }
  const doubts = misfit(
    result,
    withFactors(Math.max(found ?? 0, length + Number(!isConfirmatory))),
  );
  for (const { code, message } of warnings) {
    if (code === 'not-identified' || code === 'zero-uniqueness')
      doubts.push({
        code,
        message,
        about: 'data',
        isDecisive: code === 'not-identified',
        remedy: fewer,
      });
  }
  if (!isConfirmatory && found !== undefined && found < length) {
    const message = `Parallel analysis finds only ${counted(found, 'factor')} above noise, so the rest may not come back in another sample.`;
    // A spare factor has several homes, and chains that disagree want fewer factors, not more sweeps.
    const isDecisive = isUnconverged(result);
    doubts.push({ code: 'weak-factor', about: 'data', isDecisive, message, remedy: fewer });
  }
  for (const [at, { id, correlations }] of factors.entries()) {
    const twin = correlations.findIndex(
      ({ mean }, other) => other > at && Math.abs(mean) > LIKE_ONE,
    );
    if (twin < 0) continue;
    const message = `The factors ${quote(id)} and ${quote(factors[twin].id)} correlate so highly that they are as good as one.`;
    doubts.push({ code: 'same-factor', about: 'model', isDecisive: false, message, remedy: fewer });
  }
  return doubts;
}

export function misfitOf({
  rmsea,
  cfi,
  chiSquareBartlett,
  df,
}: FitIndices): 'none' | 'some' | 'much' {
  if (rmsea === null || rmsea <= RMSEA.close || chiSquareTail(chiSquareBartlett, df) > LEVEL)
    return 'none';
  return rmsea > RMSEA.poor && cfi < POOR_CFI ? 'much' : 'some';
}

function misfit({ fitIndices }: FactorResult, remedy: Remedy | undefined): Doubt[] {
  if (!fitIndices || misfitOf(fitIndices) === 'none') return [];
  const { rmsea, cfi } = fitIndices;
  const isDecisive = misfitOf(fitIndices) === 'much';
  const figures = `RMSEA ${fixed(rmsea, 3)}, CFI ${fixed(cfi, 3)}`;
  const message = isDecisive
    ? `The factors leave much of the items’ correlations unexplained (${figures}).`
    : `The factors leave some of the items’ correlations unexplained (${figures}), so loadings and intervals are only rough.`;
  return [{ code: 'poor-fit', about: 'model', isDecisive, message, remedy }];
}
