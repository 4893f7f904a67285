/** A user's model, calibrated and set against JAGS: `node dist/bench/calibration/own-model-study.js --help`. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { ENGINE_NAMES, openEngine, type EngineName } from '../../src/engines/registry.js';
import { randomStream } from '../../src/math/random.js';
import { variableNamed } from '../../src/models/model.js';
import { Threads } from '../../src/platform/threads.js';
import { someOf, wholeNumber } from '../support/flags.js';
import { jagsResponses, readJagsDraws, runJagsChain } from '../support/jags.js';
import { sampleOn } from '../support/sample-on.js';
import { meansOf, reportAgreement, type Mean } from './agreement.js';
import { reportCell } from './findings.js';
import { calibrateGuessing, drawStudy, guessingModel, VARIABLES } from './own-model.js';

const ENGINES: EngineName[] = ['simd', 'gpujs:webasm', 'webgpu'];
const BOUND = 0.01 / ENGINES.length;
const OURS = { chains: 16, superchainSize: 4, warmup: 300, draws: 1000 };
const JAGS = { chains: 4, warmup: 1000, draws: 5000 };

const JAGS_MODEL = `model {
  spread ~ dnorm(0, 1 / 4) T(0, )
  for (i in 1:respondents) {
    ability[i] ~ dnorm(0, 1 / spread^2)
    guessing[i] ~ dbeta(2, 8)
  }
  for (k in 1:items) { difficulty[k] ~ dnorm(0, 1 / 4) }
  for (n in 1:length(response)) {
    knows[n] <- ilogit(ability[respondent[n]] - difficulty[item[n]])
    response[n] ~ dbern(knows[n] + (1 - knows[n]) * guessing[respondent[n]])
  }
}`;

const { engines, replicates } = program
  .description('Checks examples/guessing.mjs on each engine. The status is 1 if any check fails.')
  .option('--engines <names>', 'engines to run', someOf(ENGINE_NAMES), ENGINES)
  .option('--replicates <count>', 'data sets in the calibration', wholeNumber, 1000)
  .parse()
  .opts<{ engines: EngineName[]; replicates: number }>();

const { data } = drawStudy(randomStream('guessing', 'against JAGS'), 30, 15);
const model = await guessingModel(data);

async function jagsMeans(): Promise<Mean[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'guessing-'));
  const folders = Array.from({ length: JAGS.chains }, (_, chain) => join(scratch, String(chain)));
  const job = {
    ...JAGS,
    model: JAGS_MODEL,
    data: jagsResponses(data),
    start: {},
    variables: VARIABLES,
  };
  try {
    for (const [chain, folder] of folders.entries()) await runJagsChain(job, chain + 1, folder);
    return await meansOf([readJagsDraws(folders, JAGS.draws)]);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const jags = await jagsMeans();
for (const name of engines) {
  const engine = await openEngine(name, { threads: new Threads(1) });
  console.log(`\n${engine.name} on ${engine.device}`);
  const ours = await meansOf((await sampleOn(engine, model, OURS)).blocks);
  const scalars = VARIABLES.flatMap((variable) => {
    const { offset, size } = variableNamed(model.reals, variable);
    return ours.slice(offset, offset + size).map((mean) => ({ variable, ours: mean }));
  });
  reportAgreement(scalars.map((each, scalar) => ({ ...each, jags: jags[scalar] })));
  const findings = await calibrateGuessing(engine, replicates);
  if (!reportCell(`${replicates} replicates`, findings, BOUND)) process.exitCode = 1;
  await engine.close();
}
