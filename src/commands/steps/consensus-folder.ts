/** Saves a classical consensus analysis, with its tables and its report. */
import type { AnyConsensus } from '../../findings/consensus/result.js';
import type { RunOutput } from '../../options/save.js';
import { competencesTable, weightedItemsTable } from '../../report/consensus-tables.js';
import { renderReport } from '../../report/html.js';
import { consensusReport } from '../../report/sections/classical.js';
import { release } from '../../report/sections/methods.js';
import { REPORT } from '../../store/manifest.js';
import { claimAnalysis } from './analysis-folder.js';

export function claimConsensus(
  output: RunOutput,
): Promise<(result: AnyConsensus) => Promise<void>> {
  return claimAnalysis<AnyConsensus>('consensus', output, {
    'respondents.csv': competencesTable,
    'items.csv': weightedItemsTable,
    [REPORT]: (result) => [renderReport(consensusReport(result, release()))],
  });
}
