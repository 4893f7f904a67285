/** A result that an earlier release saved, with the fields that results have gained since. */
import type { SavedEstimate } from '../store/conversion.js';
import { NO_LIKELIHOOD } from './findings.js';
import type { KeyedResult, ModelResult } from './result.js';
import { scoreKey } from './scoring.js';

export function upToDate({ result: saved, settings }: SavedEstimate): ModelResult {
  if (settings.calibrate !== undefined) return saved as ModelResult;
  const result = { parameters: {}, modes: null, calibration: null, ...saved } as KeyedResult;
  result.families = [];
  result.effects = null;
  result.data.kind = result.data.multipleChoice ? 'labels' : 'binary';
  for (const respondent of result.respondents) respondent.columns = null;
  result.fit = { ...result.fit, ...NO_LIKELIHOOD };
  for (const item of result.items)
    Object.assign(item, { modelProbabilities: { ...item.probabilities }, tie: null });
  if (result.filter)
    result.filter.optima = [{ objective: result.filter.logEvidence, keyDifferences: 0 }];
  result.score = settings.truth && scoreKey(result.items, settings.truth);
  return result;
}
