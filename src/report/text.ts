/** The report of a fit or of a comparison, as its file has it. */
import { renderReport } from './html.js';
import type { SavedComparison } from './saved-comparison.js';
import { comparisonReport } from './sections/comparison.js';
import { fitReport } from './sections/fit-report.js';
import type { Fit } from '../findings/fit.js';

export function reportText(subject: Fit | SavedComparison): string {
  return renderReport('choice' in subject ? comparisonReport(subject) : fitReport(subject));
}
