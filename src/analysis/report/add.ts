import { joinPath } from '../../platform/disk.js';
import { messageOf, type Warning } from '../../platform/errors.js';
import { REPORT } from '../../store/manifest.js';
import type { SavedComparison } from '../compare/saved.js';
import type { Subject } from './subject.js';

/** For a folder whose results are safe already: a failure is a warning, and costs nothing else. */
export async function addReport(
  folder: string,
  subject: Subject | SavedComparison,
  warnings: Warning[],
): Promise<void> {
  try {
    await (await import('./write.js')).writeReport(joinPath(folder, REPORT), subject);
  } catch (error) {
    warnings.push({
      code: 'no-report',
      message: `The results are saved, but ${REPORT} is not, and "condorcet report" tries again. ${messageOf(error)}`,
    });
  }
}
