/** Tests the stated models against their priors and against JAGS: `node dist/bench/stated/study.js --help`. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import type { Engine } from '../../src/engines/engine.js';
import { ENGINE_NAMES, openEngine, type EngineName } from '../../src/engines/registry.js';
import { randomStream } from '../../src/math/random.js';
import { variableNamed } from '../../src/models/model.js';
import { Threads } from '../../src/platform/threads.js';
import { meansOf, reportAgreement } from '../calibration/agreement.js';
import { reportCell } from '../calibration/findings.js';
import { someOf, wholeNumber } from '../support/flags.js';
import { readJagsDraws, runJagsChain } from '../support/jags.js';
import { sampleOn } from '../support/sample-on.js';
import { calibrate, modelOf } from './calibrate.js';
import { drawResponses, times, type Case } from './case.js';
import { CASES } from './cases.js';

const NAMES = Object.keys(CASES);
const TESTS = ['calibration', 'jags'];

const CALIBRATION = { chains: 8, superchainSize: 4, warmup: 150, sweeps: 250 };
/** Shared among all the cases, however few of them one command runs. */
const BOUND = 0.01 / NAMES.length;

const JAGS = { respondents: 120, chains: 2, warmup: 500 };
const OURS = { chains: 16, superchainSize: 4, warmup: 300, draws: 1000, thin: 4 };

const options = program
  .description('The status is 1 if any case is not as it should be.')
  .option('--cases <names>', 'cases to run', someOf(NAMES), NAMES)
  .option('--tests <names>', 'calibration, jags or both', someOf(TESTS), TESTS)
  .option('--engines <names>', 'engines to run', someOf(ENGINE_NAMES), ['simd'])
  .option('--replicates <count>', 'data sets in each calibration', wholeNumber, 200)
  .option('--draws <count>', "of each of JAGS's chains", wholeNumber, 6000)
  .parse()
  .opts<{
    cases: string[];
    tests: string[];
    engines: EngineName[];
    replicates: number;
    draws: number;
  }>();

for (const engineName of options.engines) {
  const engine = await openEngine(engineName, { threads: new Threads(1) });
  console.log(
    `${engine.name} on ${engine.device}. A calibration fails under p = ${BOUND.toPrecision(2)}.`,
  );
  for (const name of options.cases) {
    if (options.tests.includes('calibration')) {
      const design = { ...CALIBRATION, replicates: options.replicates };
      if (!reportCell(name, await calibrate(engine, CASES[name], design), BOUND))
        process.exitCode = 1;
    }
    if (options.tests.includes('jags')) await compareWithJags(engine, name, CASES[name]);
  }
  await engine.close();
}

async function compareWithJags(engine: Engine, title: string, own: Case): Promise<void> {
  if (own.isBeyondJags) return;
  const [questionnaire, random] = [
    own.questionnaire(own.respondents ?? JAGS.respondents),
    randomStream('1', 'data'),
  ];
  const truth = own.drawState(questionnaire, random, true);
  const model = modelOf(own, drawResponses(own, questionnaire, truth, 0.9, random));
  const ours = await meansOf((await sampleOn(engine, model, OURS)).blocks);

  const job = { ...JAGS, draws: options.draws, ...own.jags(model.data) };
  const scratch = mkdtempSync(join(tmpdir(), 'condorcet-jags-'));
  try {
    const folders = times(JAGS.chains, (chain) => join(scratch, String(chain)));
    for (const [chain, folder] of folders.entries()) await runJagsChain(job, chain + 1, folder);
    const theirs = await meansOf([readJagsDraws(folders, job.draws)]);
    const scalars = job.variables.flatMap((variable) => {
      const { offset, size } = variableNamed(model.reals, variable);
      return times(size, (at) => ({ variable, ours: ours[offset + at] }));
    });
    console.log(`\n${title}, against JAGS`);
    // A scalar that is fixed has no error.
    reportAgreement(
      scalars
        .map((each, at) => ({ ...each, jags: theirs[at] }))
        .filter(({ ours }) => ours.mcse > 0),
    );
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
