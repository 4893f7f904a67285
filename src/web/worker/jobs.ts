/** Each job is a command of the library, run on a disk in memory. */
import { compare } from '../../commands/compare/compare.js';
import { runFit } from '../../commands/fit.js';
import { inspect } from '../../commands/inspect.js';
import { models } from '../../commands/models.js';
import { simulate } from '../../commands/simulate/simulate.js';
import { reportOf } from '../../commands/steps/present.js';
import { reopenAny } from '../../commands/steps/reopen.js';
import { loadTable } from '../../data/formats/load.js';
import { disk, fileAt, filesIn, place } from '../../platform/browser/memory-disk.js';
import { REPORT } from '../../store/manifest.js';
import type { Advance, Jobs, Study } from '../contract.js';
import { pack, unpackRun } from './archive.js';
import { refuseLargeData, refuseLargeFiles } from './limits.js';
import { outcomeOfComparison, outcomeOfFit } from './outcomes.js';

/** No file that the user gives has a slash in its name, so none is in the way. */
const out = 'saved/run';

const GLANCED_ROWS = 5;

export function createJobs(stop: AbortSignal, onProgress: (advance: Advance) => void): Jobs {
  return {
    pack,

    models: async () => (await models()).models,

    async simulate(name, options) {
      await simulate({ ...options, out: name });
      return new File([fileAt(name) as Blob], name);
    },

    async inspect(study) {
      const reading = await inspect(mount(study), study.options);
      refuseLargeData(reading, study);
      return reading;
    },

    async glance(file) {
      const { sheet } = await loadTable(file);
      return Array.from({ length: Math.min(GLANCED_ROWS, sheet.rowCount) }, (_, row) =>
        Array.from(
          { length: sheet.length(row) },
          (_, column) => sheet.dictionary.texts[sheet.code(row, column)],
        ),
      );
    },

    async fit(study) {
      const fit = await runFit(mount(study), { ...study.options, out, stop, onProgress });
      return outcomeOfFit(fit, filesIn(out), study);
    },

    async compare(study) {
      const { options } = study;
      const files = mount(study);
      const result = await compare(files, { ...options, out, onProgress });
      return outcomeOfComparison(result, filesIn(out), files.join(', '), { files, options });
    },

    async compareRuns(runs) {
      const paths = runs.map(({ title }, at) => `${at + 1}. ${title.replaceAll('/', ' ')}`);
      runs.forEach(({ folder }, at) => {
        place(paths[at], folder);
      });
      const result = await compare(paths, { out, onProgress });
      return outcomeOfComparison(result, filesIn(out), runs[0].dataName, null);
    },

    async open(files) {
      place(out, await unpackRun(files));
      const fit = await reopenAny(out, { onProgress });
      // The page shows only a report that it has drawn itself.
      place(out, [[REPORT, new Blob([(await reportOf(fit))()])]]);
      return outcomeOfFit(fit, filesIn(out), null);
    },
  };
}

/** @returns The paths of the responses. */
function mount(study: Study): string[] {
  refuseLargeFiles(study);
  for (const file of [...study.attachments, ...study.responses]) disk.set(file.name, file);
  return study.responses.map(({ name }) => name);
}
