/**
 * How often `compare` finds the model that made the data:
 * `node dist/bench/model-choice.js [REPLICATES] [CHAINS] [DRAWS]`.
 * Each model makes 60 × 60 data sets from its priors. Without CHAINS and DRAWS, fits are default.
 */
import {
  compare,
  simulate,
  type ComparedModel,
  type CompareResult,
  type Figure,
} from '../src/index.js';
import { GCM_VARIANTS, type GcmName } from '../src/models/gcm/specification.js';

const SIZE = { respondents: 60, items: 60 };

const [replicates = 25, chains, draws] = process.argv.slice(2).map(Number);

function lowest(models: ComparedModel[], valueOf: (model: ComparedModel) => Figure): string {
  return models.toSorted((a, b) => (valueOf(a) ?? Infinity) - (valueOf(b) ?? Infinity))[0].model;
}

const rows = [];
for (const model of Object.keys(GCM_VARIANTS) as GcmName[]) {
  const row = { model, picked: 0, tied: 0, missed: 0, clear: 0, byWaic: 0, byDic: 0, doubted: 0 };
  for (let replicate = 1; replicate <= replicates; replicate++) {
    const seed = `${model} ${replicate}`;
    const { responses } = await simulate({ ...SIZE, model, seed });
    const options = { seed, chains, draws, threads: 1, checks: false };
    const { choice, models } = (await compare(responses, options)) as CompareResult;
    row[choice.model === model ? 'picked' : choice.ties.includes(model) ? 'tied' : 'missed']++;
    row.clear += Number(choice.model === model && choice.ties.length === 0);
    row.byWaic += Number(lowest(models, ({ waic }) => waic.value) === model);
    row.byDic += Number(lowest(models, ({ fit }) => fit.dic) === model);
    row.doubted += Number(!choice.reliable);
  }
  rows.push(row);
  console.error(row);
}
console.table(rows);
const found = rows.reduce((sum, { picked, tied }) => sum + picked + tied, 0);
console.log(`Picked or tied: ${found} of ${replicates * rows.length}.`);
