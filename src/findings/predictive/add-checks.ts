/** Runs the posterior predictive checks, and writes what they find into a fit's result. */
import { findMisfittingItems } from '../../checks/predictive/item-misfit.js';
import { fewestMatrixRespondents } from '../../checks/predictive/matrix-panel.js';
import { FEWEST_RESPONSES } from '../../checks/predictive/plan.js';
import { runChecks, type CheckFindings } from '../../checks/predictive/run-checks.js';
import { hasNumbers, type Responses } from '../../data/responses.js';
import type { Model } from '../../models/model.js';
import type { Run, RunContext } from '../../sampling/run.js';
import type { ModelResult } from '../result.js';
import { countMisfits, describeCheck, MISFIT_LEVEL } from './describe.js';
import { judgeRespondents } from './respondents.js';
import type { Checks, PairChecks } from './result.js';
import { checkWarnings, cutWarnings } from './warnings.js';

const reasonsToSkip = (
  cultures: number,
): Record<'pairs' | 'eigenvalueRatio' | 'itemVariance', string> => ({
  pairs: `no two respondents share ${FEWEST_RESPONSES} items that each answered once`,
  eigenvalueRatio: `it needs ${fewestMatrixRespondents(cultures)} of the busiest respondents to share ${FEWEST_RESPONSES} items with each other`,
  itemVariance: 'it needs two items with two responses or more',
});

/** @returns For labels, each response's p-value, which is also its fitted probability, in the order of `byItem`. */
export async function addChecks(
  result: ModelResult,
  model: Model,
  run: Run,
  { threads, deadline, reserve, signal, onProgress }: RunContext,
  isConsensus = true,
): Promise<Float32Array | null> {
  const sweeps = run.warmup + run.sample.sweeps;
  const report = (fraction: number): void => {
    onProgress?.({ phase: 'checking', sweeps, plannedSweeps: sweeps, fraction });
  };
  const end = deadline - (reserve?.afterChecks(run.state) ?? 0);
  const least = reserve?.leastForChecks() ?? 0;
  if (performance.now() + least > end) {
    result.warnings.push(...cutWarnings(0, 1));
    return null;
  }
  report(0);
  const context = { threads, signal, lastStart: end - least / 2, onProgress: report };
  if (hasNumbers(model.data)) {
    await (await import('./numbers.js')).addNumberChecks(result, model, run, isConsensus, context);
    return null;
  }
  const findings = await runChecks(model, run, result.seed, context);

  judgeRespondents(result, model.data, findings);
  judgeItems(result, findings);
  result.fit.pValue = findings.pValue;
  result.checks = describeChecks(model.data, findings);
  if (findings.classes > 1 && result.cultures === null)
    result.checks.misfits.items = countMisfits(result.items.map(({ pValue }) => pValue ?? 1));
  result.warnings.push(...checkWarnings(findings, model));
  return findings.responsePValues;
}

function judgeItems(result: ModelResult, findings: CheckFindings): void {
  const { itemResponses, itemMisfits, itemPValues } = findings;
  const misfitting = findMisfittingItems(itemResponses, itemMisfits);
  const keys = result.cultures ?? [result];
  // Where classes share one list of items, each item has its worst class's p, times their number.
  const sharers = Array.from({ length: findings.classes / keys.length }, (_, each) => each);
  keys.forEach(({ items }, culture) => {
    items.forEach((item, index) => {
      const columns = sharers.map((each) => (culture + each) * items.length + index);
      const pValues = columns.filter((at) => itemResponses[at] > 0).map((at) => itemPValues[at]);
      if (pValues.length > 0) item.pValue = Math.min(1, pValues.length * Math.min(...pValues));
      if (columns.some((at) => misfitting[at])) item.flags.push('misfit');
    });
  });
}

function describeChecks(data: Responses, findings: CheckFindings): Checks {
  const { eigenvalues, panel, itemVariance } = findings;
  const checks = {
    pairs: describePairs(data, findings),
    eigenvalueRatio: eigenvalues &&
      panel && {
        ...describeCheck(eigenvalues.ratio),
        eigenvalues: eigenvalues.leading,
        respondents: panel.respondents.length,
        items: panel.items,
      },
    itemVariance: itemVariance && describeCheck(itemVariance),
  };
  return {
    draws: findings.draws,
    misfits: {
      level: MISFIT_LEVEL,
      responses: countMisfits(findings.responsePValues),
      respondents: countMisfits(findings.respondentPValues),
      items: countMisfits(findings.itemPValues),
      pairs: countMisfits(findings.pairs.pValues),
    },
    ...checks,
    skipped: (Object.keys(checks) as (keyof typeof checks)[])
      .filter((check) => checks[check] === null)
      .map((check) => ({ check, reason: reasonsToSkip(findings.classes)[check] })),
  };
}

function describePairs(data: Responses, { search, pairs }: CheckFindings): PairChecks | null {
  const last = pairs.tested.at(-1);
  if (last === undefined) return null;
  return {
    searched: { respondents: search.respondents, pairs: search.pairs },
    tested: pairs.tested.length,
    fewestShared: last.shared,
    notable: pairs.notable.map(({ first, second, shared, matches, isCopying, q }) => ({
      respondents: [data.respondents[first], data.respondents[second]],
      shared,
      matches,
      copying: isCopying,
      ...describeCheck(q),
    })),
  };
}
