/** Writes the report of a fit or of a comparison. */
import { writeOutputs } from '../../platform/output.js';
import { renderReport } from '../../report/html.js';
import type { SavedComparison } from '../compare/saved.js';
import { comparisonReport } from './comparison.js';
import { fitReport } from './fit-report.js';
import type { Subject } from './subject.js';

export async function writeReport(
  path: string,
  subject: Subject | SavedComparison,
  signal?: AbortSignal,
): Promise<void> {
  const report = 'choice' in subject ? comparisonReport(subject) : fitReport(subject);
  await writeOutputs([{ path, pieces: [renderReport(report)] }], signal);
}
