/** Runs the checks of responses that are numbers, and writes what they find into a fit's result. */
import { intervalOf } from '../../checks/predictive/comparison.js';
import { deviances, Panel, shapes } from '../../checks/predictive/discrepancies.js';
import { fewestMatrixRespondents } from '../../checks/predictive/matrix-panel.js';
import { checkNumbers, type Discrepancy, type Tally } from '../../checks/predictive/numbers.js';
import { FEWEST_RESPONSES } from '../../checks/predictive/plan.js';
import type { CheckContext } from '../../checks/share-draws.js';
import { fixed } from '../../data/figures.js';
import { chiSquareTail } from '../../math/chi-square.js';
import { cultureCount, type Model } from '../../models/model.js';
import type { Warning } from '../../platform/errors.js';
import type { Run } from '../../sampling/run.js';
import type { ModelResult } from '../result.js';
import { countMisfits, describeCheck, MISFIT_LEVEL } from './describe.js';
import type { Check, Checks } from './result.js';
import { cutWarnings, failsAmong } from './warnings.js';

/** With very many responses any flaw is significant. This much is a skew of about 0.8, or an excess kurtosis of 1.5. */
const LEAST_SHAPE = 0.1;
/** Likewise, of the residuals' correlations beyond their noise. */
const LEAST_CORRELATION = 0.07;

/** Of flagging any item, or any respondent, in data from the model. */
const FLAG_LEVEL = 0.05;

const NOTHING: Discrepancy = { size: 1, measure: () => undefined };

/** @param isConsensus Respondents may then be in camps. In a test, it is the items that may share more than the model has. */
export async function addNumberChecks(
  result: ModelResult,
  model: Model,
  run: Run,
  isConsensus: boolean,
  context: CheckContext,
): Promise<void> {
  const [{ data }, classes] = [model, cultureCount(model)];
  const among = isConsensus ? 'respondents' : 'items';
  const panel = new Panel(data, among);
  const hasRatio = isConsensus && panel.pairs > 0 && panel.size >= fewestMatrixRespondents(classes);
  const discrepancies = {
    deviance: deviances(data),
    shape: shapes(data, classes),
    dependence: panel.pairs > 0 ? panel.dependence() : NOTHING,
    scree: hasRatio ? panel.eigenvalues(classes) : NOTHING,
  };
  const { deviance, shape, dependence, scree, plannedDraws } = await checkNumbers(
    model,
    run,
    result.seed,
    discrepancies,
    context,
  );
  const draws = deviance.firsts.length;
  const fails = failsAmong(draws);

  const { respondents } = result;
  respondents.forEach((respondent, at) => {
    const { responses } = respondent;
    if (responses === 0) return;
    respondent.pValue = deviance.pValues[1 + at];
    // With normal noise this is the sum of their squared residuals. Its mean over draws varies less than a χ².
    const squares = responses + 2 * (deviance.observed[1 + at] - deviance.replicated[1 + at]);
    if (
      fails(respondent.pValue) &&
      respondents.length * chiSquareTail(squares, responses) < FLAG_LEVEL
    )
      respondent.flags.push('outlying');
  });
  const items = (result.cultures ?? [result]).flatMap((own) => own.items);
  items.forEach((item, at) => {
    if (item.responses === 0) return;
    const [observed, usual] = [shape.observed[1 + at], shape.replicated[1 + at]];
    item.pValue = shape.pValues[1 + at];
    const isClear =
      fails(item.pValue) && items.length * chiSquareTail((4 * observed) / usual, 4) < FLAG_LEVEL;
    if (
      isClear &&
      item.responses >= FEWEST_RESPONSES &&
      observed - usual > LEAST_SHAPE * item.responses
    )
      item.flags.push('misfit');
  });

  result.fit.pValue = deviance.pValues[0];
  result.checks = {
    draws,
    misfits: {
      level: MISFIT_LEVEL,
      responses: countMisfits(deviance.pValues.subarray(1 + respondents.length)),
      respondents: countMisfits(deviance.pValues.subarray(1, 1 + respondents.length)),
      items: countMisfits(shape.pValues.subarray(1)),
      pairs: 0,
    },
    ...{ pairs: null, itemVariance: null, skipped: [] },
    eigenvalueRatio: hasRatio
      ? {
          ...checkOf(scree, (value) => 1 / value),
          eigenvalues: [...scree.observed.subarray(1)],
          respondents: panel.size,
          items: panel.width,
        }
      : null,
    residualShape: checkOf(shape),
    residualCorrelation:
      panel.pairs > 0 ? { ...checkOf(dependence), among, units: panel.size } : null,
  };
  if (panel.pairs === 0)
    result.checks.skipped.push({
      check: 'residualCorrelation',
      reason: `no two ${among} have ${FEWEST_RESPONSES} responses in common`,
    });
  result.warnings.push(
    ...warningsOf(result.checks, deviance.pValues[0], data.ranked),
    ...cutWarnings(draws, plannedDraws),
  );
}

function checkOf(
  { observed, firsts, pValues }: Tally,
  shown = (value: number): number => value,
): Check {
  return describeCheck({
    observed: shown(observed[0]),
    ...intervalOf(firsts.map(shown)),
    pValue: pValues[0],
  });
}

function warningsOf(
  { draws, eigenvalueRatio, residualCorrelation, residualShape }: Checks,
  ofDeviance: number,
  areRanks = false,
): Warning[] {
  const fails = failsAmong(draws);
  const exceeds = (check: Check | null | undefined, least: number, power: number): boolean =>
    !!check &&
    fails(check.pValue) &&
    (check.observed ?? 0) ** power - (check.replicated.median ?? 0) ** power > least ** power;
  const isDependent = exceeds(residualCorrelation, LEAST_CORRELATION, 2);
  const warnings: Warning[] = [];
  if (residualCorrelation && (isDependent || (eigenvalueRatio && fails(eigenvalueRatio.pValue)))) {
    const { among, observed, replicated } = residualCorrelation;
    const message = isDependent
      ? `The ${among} share more than the model has: their residuals correlate by ${fixed(observed, 2)} or so, where it expects ${fixed(replicated.median, 2)}.`
      : 'The respondents’ correlations show more camps than the model has.';
    warnings.push({ code: among === 'items' ? 'poor-fit' : 'second-factor', message });
  }
  if (fails(ofDeviance) || exceeds(residualShape, LEAST_SHAPE, 1)) {
    const message =
      'The residuals are more skewed, or have more outliers, than the model’s own, so its intervals may be too narrow. ' +
      (areRanks
        ? 'Look at the flagged items and respondents.'
        : 'Look at the flagged items for slips and for codes of a missing response; a logarithm may suit them better.');
    warnings.push({ code: 'poor-fit', message });
  }
  return warnings;
}
