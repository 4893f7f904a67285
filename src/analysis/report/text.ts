/** The report of a fit or of a comparison, as its file has it. */
import { renderReport } from '../../report/html.js';
import type { SavedComparison } from '../compare/saved.js';
import { comparisonReport } from './comparison.js';
import { fitReport } from './fit-report.js';
import type { Subject } from './subject.js';

export function reportText(subject: Subject | SavedComparison): string {
  return renderReport('choice' in subject ? comparisonReport(subject) : fitReport(subject));
}
