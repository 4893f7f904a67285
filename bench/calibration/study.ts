/** The calibration study of docs/reference/validation.md: `node dist/bench/calibration/study.js --help`. */
import { program } from 'commander';
import { ENGINE_NAMES, openEngine, type EngineName } from '../../src/engines/registry.js';
import { Threads } from '../../src/platform/threads.js';
import { someOf, wholeNumber } from '../support/flags.js';
import {
  calibrate,
  cellsWith,
  PRIORS,
  sparseCell,
  withoutJacobian,
  type Cell,
} from './calibrate.js';
import { reportCell } from './findings.js';

const BASE_RATES: Cell['baseRate'][] = ['fixed', 'learned'];
const cellsOf = (baseRate: Cell['baseRate']): Cell[] => [
  ...cellsWith(baseRate),
  sparseCell(baseRate),
];
const RUN = { chains: 8, superchainSize: 4, warmup: 60, sweeps: 40 };

/** Shared among all the study's cells, however few of them one command runs. */
const FALSE_ALARM_RATE = 0.01;
const BOUND = FALSE_ALARM_RATE / (ENGINE_NAMES.length * BASE_RATES.flatMap(cellsOf).length);

const options = program
  .description('Simulation-based calibration. The status is 1 if any cell is not as it should be.')
  .option('--engines <names>', 'engines to run', someOf(ENGINE_NAMES), ENGINE_NAMES)
  .option('--base-rate <kinds>', 'fixed, learned or both', someOf(BASE_RATES), BASE_RATES)
  .option('--replicates <count>', 'data sets in each cell', wholeNumber, 1000)
  .option('--without-jacobian', 'run a wrong sampler, which must fail in every cell', false)
  .parse()
  .opts<{
    engines: EngineName[];
    baseRate: Cell['baseRate'][];
    replicates: number;
    withoutJacobian: boolean;
  }>();

const design = { ...RUN, replicates: options.replicates };
const samplerPriors = options.withoutJacobian ? withoutJacobian(PRIORS) : PRIORS;

console.log(`${design.replicates} replicates a cell. A cell fails under p = ${BOUND}.`);
for (const name of options.engines) {
  const engine = await openEngine(name, { threads: new Threads(1) });
  console.log(`\n${engine.name} on ${engine.device}`);
  for (const cell of options.baseRate.flatMap(cellsOf)) {
    const findings = await calibrate(engine, cell, design, samplerPriors);
    const title = `${cell.model}, density ${cell.density}, ${cell.baseRate}`;
    if (reportCell(title, findings, BOUND) === options.withoutJacobian) process.exitCode = 1;
  }
  await engine.close();
}
