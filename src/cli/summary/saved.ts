/** Where things were written. */
import type { ModelResult } from '../../findings/result.js';
import type { ExportResult } from '../../commands/export.js';
import { counted } from '../../data/phrases.js';
import { joinPath } from '../../platform/disk.js';
import { STANDARD_OUTPUT } from '../../platform/output.js';
import { REPORT } from '../../store/manifest.js';
import { facts, heading, note, paragraph, type Block } from '../../report/terminal/page.js';

export function savedSection({ shard, method, warnings }: ModelResult, out: string): Block[] {
  return [
    heading('Saved'),
    facts(
      ['Folder', out],
      ['Report', warnings.some(({ code }) => code === 'no-report') ? '' : joinPath(out, REPORT)],
      ['Shard', shard ? `${shard.index} of ${shard.count}, so this is only part of a run` : ''],
    ),
    note(
      'items.csv and respondents.csv hold every estimate, ' +
        (method === 'mcmc'
          ? 'summary.json the rest, and draws.zarr the draws, for ArviZ. "condorcet export" writes the draws for R.'
          : 'and summary.json the rest.'),
    ),
  ];
}

export function summarizeExport({ out, table, rows, columns }: ExportResult): Block[] {
  const size = `${counted(rows, table === 'draws' ? 'draw' : 'response')} in ${counted(columns, 'column')}`;
  return [paragraph(`Wrote ${size} to ${out === STANDARD_OUTPUT ? 'standard output' : out}.`)];
}
