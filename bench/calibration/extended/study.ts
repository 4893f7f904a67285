/** The extended model's calibration: `node dist/bench/calibration/extended/study.js --help`. */
import { Option, program } from 'commander';
import { ENGINE_NAMES, openEngine, type EngineName } from '../../../src/engines/registry.js';
import { Threads } from '../../../src/platform/threads.js';
import { withCpuSeconds } from '../../support/cpu-time.js';
import { someOf, wholeNumber } from '../../support/flags.js';
import { withoutJacobian } from '../calibrate.js';
import { reportCell } from '../findings.js';
import { calibrateExtended } from './calibrate.js';
import { CASE_NAMES, type CaseName } from './cases.js';

const RUN = { chains: 8, superchainSize: 4, warmup: 60, sweeps: 40 };

/** Shared among all the cases, however few of them one command runs. */
const FALSE_ALARM_RATE = 0.01;
const BOUND = FALSE_ALARM_RATE / CASE_NAMES.length;

const options = program
  .description('Simulation-based calibration. The status is 1 if any case is not as it should be.')
  .addOption(
    new Option('--engine <name>', 'the engine to run')
      .choices(ENGINE_NAMES.filter((name) => name !== 'webgpu'))
      .default('simd'),
  )
  .option('--cases <names>', 'cases to run', someOf(CASE_NAMES), CASE_NAMES)
  .option('--replicates <count>', 'data sets in each case', wholeNumber, 400)
  .option('--without-jacobian', 'run a wrong sampler, which must fail; not if hierarchical', false)
  .parse()
  .opts<{ engine: EngineName; cases: CaseName[]; replicates: number; withoutJacobian: boolean }>();

const design = { ...RUN, replicates: options.replicates };
const distort = options.withoutJacobian ? withoutJacobian : undefined;
const engine = await openEngine(options.engine, { threads: new Threads(1) });

console.log(`${engine.name} on ${engine.device}`);
console.log(
  `${design.replicates} replicates a case. A case fails under p = ${BOUND.toPrecision(2)}.`,
);
const [, seconds] = await withCpuSeconds(async () => {
  for (const name of options.cases) {
    const findings = await calibrateExtended(engine, name, design, distort);
    const title = `${name}, ${findings.length} quantities`;
    if (reportCell(title, findings, BOUND) === options.withoutJacobian) process.exitCode = 1;
  }
});
console.log(`${seconds.toFixed(0)} s of CPU`);
await engine.close();
