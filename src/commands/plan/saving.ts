/** Saves a plan, with its table and its report. */
import type { RunOutput } from '../../options/save.js';
import { renderReport } from '../../report/html.js';
import { planReport, planTable } from '../../report/sections/plan.js';
import { REPORT } from '../../store/manifest.js';
import { claimAnalysis } from '../steps/analysis-folder.js';
import type { PlanResult } from '../../findings/plan.js';

export function claimPlan(output: RunOutput): Promise<(result: PlanResult) => Promise<void>> {
  return claimAnalysis<PlanResult>('plan', output, {
    'plan.csv': planTable,
    [REPORT]: (result) => [renderReport(planReport(result))],
  });
}
