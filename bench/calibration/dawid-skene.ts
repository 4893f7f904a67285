/** Dawid-Skene against JAGS: `node dist/bench/calibration/dawid-skene.js [FILE]`. Without a file, it draws three labels. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openEngine } from '../../src/engines/registry.js';
import { readResponses } from '../../src/index.js';
import { stateDawidSkene, usualAccuracyPrior } from '../../src/models/dawid-skene.js';
import { createModel, variableNamed } from '../../src/models/model.js';
import { Threads } from '../../src/platform/threads.js';
import { jagsResponses, readJagsDraws, runJagsChain } from '../support/jags.js';
import { plantFamilies } from '../support/planted-families.js';
import { sampleOn } from '../support/sample-on.js';
import { meansOf, reportAgreement } from './agreement.js';

const JAGS = { chains: 4, warmup: 500, draws: 2000 };
const OURS = { chains: 16, superchainSize: 4, warmup: 300, draws: 1000 };
const VARIABLES = ['baseRate', 'confusion'];

const MODEL = `model {
  baseRate ~ ddirch(even)
  for (k in 1:items) { key[k] ~ dcat(baseRate) }
  for (i in 1:respondents) { for (c in 1:labels) { confusion[i, 1:labels, c] ~ ddirch(shapes[c, ]) } }
  for (r in 1:length(label)) { label[r] ~ dcat(confusion[respondent[r], 1:labels, key[item[r]]]) }
}`;

const file = process.argv.at(2);
const data = file
  ? await readResponses(file, { multipleChoice: true })
  : plantFamilies({ items: 80, labels: 3, families: [], judges: [0.8, 0.7], crowd: [12, 0.5] }, 1)
      .data;
const { labels, respondents } = data;
const accuracyPrior = usualAccuracyPrior(labels.length);
const byTruth = (right: number, wrong: number): number[][] =>
  labels.map((truth) =>
    labels.map((given) => (given === truth ? right : wrong / (labels.length - 1))),
  );

const model = createModel('dawid-skene', data, 'adaptive', (statement) => {
  stateDawidSkene(statement, {
    name: 'dawid-skene',
    accuracyPrior,
    baseRatePrior: { alpha: 1, beta: 1 },
  });
});
const engine = await openEngine('simd', { threads: new Threads(1) });
const ours = await meansOf(
  (await sampleOn(engine, model, OURS).finally(() => engine.close())).blocks,
);

const { response, ...lists } = jagsResponses(data);
const scratch = mkdtempSync(join(tmpdir(), 'condorcet-jags-'));
try {
  const job = {
    ...JAGS,
    model: MODEL,
    variables: VARIABLES,
    data: {
      ...lists,
      label: (response as number[]).map((label) => label + 1),
      labels: labels.length,
      even: labels.map(() => 1),
      shapes: byTruth(accuracyPrior.alpha, accuracyPrior.beta),
    },
    // Each item's first response keeps the labels under their own names.
    start: {
      key: data.items.map(
        (_, item) => (response as number[])[(lists.item as number[]).indexOf(item + 1)] + 1,
      ),
    },
  };
  const folders = Array.from({ length: JAGS.chains }, (_, chain) => join(scratch, String(chain)));
  for (const [chain, folder] of folders.entries()) await runJagsChain(job, chain + 1, folder);
  const theirs = await meansOf([readJagsDraws(folders, JAGS.draws)]);
  const places = VARIABLES.flatMap((variable) => {
    const { offset, size } = variableNamed(model.reals, variable);
    return ours.slice(offset, offset + size).map((mean) => ({ variable, ours: mean }));
  });
  console.log(
    `${respondents.length} respondents, ${data.count} responses, ${labels.length} labels`,
  );
  reportAgreement(places.map((place, scalar) => ({ ...place, jags: theirs[scalar] })));
} finally {
  rmSync(scratch, { recursive: true });
}
