/** The race against JAGS and NumPyro: `node dist/bench/peers/race.js --help`. Use a quiet machine. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { loadDefinition } from '../../src/definitions/registry.js';
import type { FitResult } from '../../src/findings/result.js';
import { readResponses } from '../../src/data/read.js';
import { processorName } from '../../src/platform/machine.js';
import { availableThreads } from '../../src/platform/threads.js';
import { runCondorcet } from '../support/command.js';
import { positiveNumber, someOf, wholeNumber } from '../support/flags.js';
import { timed } from '../support/processes.js';
import {
  runJags,
  runNumPyro,
  runOurs,
  type Entry,
  type Length,
  type Outcome,
} from './contestants.js';
import { describe, printStandings, rounded } from './standings.js';
import {
  fileOf,
  flagsOf,
  WORKLOADS,
  type RaceOptions,
  type Workload,
  type WorkloadName,
} from './workloads.js';

const CONTESTANTS = ['simd', 'gpujs', 'jags', 'numpyro'] as const;
type Contestant = (typeof CONTESTANTS)[number];

const RACES = [...(Object.keys(WORKLOADS) as WorkloadName[]), 'default-fit'] as const;
type Race = (typeof RACES)[number];

/** What a default fit of bluebird is set beside: 3 chains of 12,000 sweeps. */
const CUSTOMARY_JAGS_RUN = { chains: 3, warmup: 2000, draws: 10_000 };
const DEFAULT_FIT_REPEATS = 3;

const options = program
  .description('Times whole processes that fit one model, one after another, each on every core.')
  .argument('<folder>', 'holds bluebird/label.csv and rte/label.csv')
  .option('--races <names>', 'workloads, and default-fit', someOf(RACES), [...RACES])
  .option('--contestants <names>', 'who runs', someOf(CONTESTANTS), [...CONTESTANTS])
  .option('--jags-length <factor>', "multiplies JAGS's warm-up and draws", positiveNumber, 1)
  .option('--numpyro-length <factor>', "multiplies NumPyro's", positiveNumber, 1)
  .option('--our-length <factor>', 'multiplies ours, to try the script out', positiveNumber, 1)
  .option('--data-seed <n>', 'of the simulated data', wholeNumber, 1)
  .option('--python <path>', 'a Python that has NumPyro', 'python3')
  .parse()
  .opts<{
    races: Race[];
    contestants: Contestant[];
    jagsLength: number;
    numpyroLength: number;
    ourLength: number;
    dataSeed: number;
    python: string;
  }>();

const cores = availableThreads();
const scratch = mkdtempSync(join(tmpdir(), 'condorcet-race-'));
console.log(`${processorName()}, ${cores} cores, Node.js ${process.version}`);
try {
  for (const race of options.races) {
    await (race === 'default-fit' ? raceDefaultFit() : raceOn(race));
  }
} finally {
  rmSync(scratch, { recursive: true });
}

async function raceOn(name: WorkloadName): Promise<void> {
  const rows: (Outcome & Length)[] = [];
  const workload: Workload = WORKLOADS[name];
  const responses = await modelOf(name, workload.options);
  for (const contestant of options.contestants) {
    const length = lengthOf(contestant, workload);
    if (length === null) continue;
    const outcome = await run(contestant, { ...responses, ...length, scratch: emptyFolder() });
    console.error(`${name}, ${outcome.name}: ${outcome.seconds.toFixed(1)} s`);
    rows.push({ ...outcome, ...length });
  }

  printStandings(name, rows);
}

/** What a user waits for: our fit with every default, checks included, and a customary JAGS run. */
async function raceDefaultFit(): Promise<void> {
  const responses = await modelOf('bluebird', {});
  const times: number[] = [];
  console.log('\nA default fit of bluebird');
  for (let seed = 1; seed <= DEFAULT_FIT_REPEATS; seed++) {
    const { value, seconds } = await timed(() =>
      runCondorcet(['fit', responses.file, '--json'], { seed }),
    );
    const { engine, convergence } = JSON.parse(value) as FitResult;
    console.log(
      `${engine.name}, seed ${seed}: ${rounded(seconds)} s. ${convergence?.verdict ?? ''}`,
    );
    times.push(seconds);
  }
  if (!options.contestants.includes('jags')) return;

  const length = scaled(CUSTOMARY_JAGS_RUN, options.jagsLength);
  const { seconds, ess } = await runJags({ ...responses, ...length, scratch: emptyFolder() });
  const median = times.toSorted((first, second) => first - second)[times.length >> 1];
  console.log(
    `jags, ${describe(length)}: ${rounded(seconds)} s, smallest ESS ${rounded(ess)}. ` +
      `That is ${rounded(seconds / median)} times our median.`,
  );
}

function run(contestant: Contestant, entry: Entry): Promise<Outcome> {
  if (contestant === 'jags') return runJags(entry);
  if (contestant === 'numpyro') return runNumPyro(options.python, entry);
  return runOurs(contestant, entry);
}

/** `null` for a peer that has no program for the workload. */
function lengthOf(contestant: Contestant, workload: Workload): Length | null {
  if (contestant === 'jags' || contestant === 'numpyro') {
    const length = workload[contestant];
    return length && scaled({ chains: cores, ...length }, options[`${contestant}Length`]);
  }
  return scaled({ chains: 32, warmup: 300, draws: workload.ourDraws }, options.ourLength);
}

function scaled({ chains, warmup, draws }: Length, factor: number): Length {
  return { chains, warmup: Math.ceil(warmup * factor), draws: Math.ceil(draws * factor) };
}

async function modelOf(
  name: WorkloadName,
  asked: RaceOptions,
): Promise<Pick<Entry, 'file' | 'model' | 'flags'>> {
  const file = await fileOf(name, program.args[0], scratch, options.dataSeed);
  const data = await readResponses(file, { multipleChoice: asked.multipleChoice ?? false });
  const definition = await loadDefinition();
  const request = { options: asked, constraints: undefined, seed: '1' };
  const model = definition.create(data, { specification: await definition.specify(data, request) });
  return { file, model: model as Entry['model'], flags: flagsOf(asked) };
}

function emptyFolder(): string {
  return mkdtempSync(join(scratch, 'run-'));
}
