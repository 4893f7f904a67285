/** Each way of fitting a workload, timed from a process's start to its exit. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Responses } from '../../src/data/responses.js';
import type { Estimate, FitResult } from '../../src/findings/result.js';
import { summarize } from '../../src/diagnostics/summary/summarize.js';
import type { ExtendedModel } from '../../src/models/extended/model.js';
import type { GcmModel } from '../../src/models/gcm/model.js';
import { createDrawBlock, type DrawBlock } from '../../src/models/draws.js';
import { Threads } from '../../src/platform/threads.js';
import { runCondorcet } from '../support/command.js';
import { extendedProgram, sampledVariables } from '../support/jags-extended.js';
import { gcm3Program } from '../support/jags-gcm3.js';
import { readJagsDraws, runJagsChain, type JagsJob } from '../support/jags.js';
import { repositoryPath, runProgram, timed } from '../support/processes.js';
import { listResponses } from '../support/response-list.js';

export interface Length {
  readonly chains: number;
  readonly warmup: number;
  readonly draws: number;
}

export interface Entry extends Length {
  readonly file: string;
  readonly model: GcmModel | ExtendedModel;
  /** Those of `fit` that ask for the model. */
  readonly flags: readonly string[];
  /** An empty folder. */
  readonly scratch: string;
}

export interface Outcome {
  /** What really ran. */
  readonly name: string;
  readonly seconds: number;
  /** The smallest bulk ESS over the real parameters. */
  readonly ess: number;
  /** The posterior means of those, which show that all have fitted the same model. */
  readonly means: readonly number[];
}

export async function runOurs(
  engine: string,
  entry: Omit<Entry, 'model' | 'scratch'>,
  {
    seed = 1,
    checkout,
    sampled = estimatesOf,
  }: { seed?: number; checkout?: string; sampled?: typeof estimatesOf } = {},
): Promise<Outcome> {
  const { file, flags, chains, warmup, draws } = entry;
  const run = { engine, chains, warmup, draws, seed };
  const { value, seconds } = await timed(() =>
    runCondorcet(['fit', file, ...flags, '--no-checks', '--json'], run, checkout),
  );
  const result = JSON.parse(value) as FitResult;
  const estimates = sampled(result);
  return {
    name: result.engine.name,
    seconds,
    ess: Math.min(...estimates.map((estimate) => estimate.essBulk ?? NaN)),
    means: estimates.map((estimate) => estimate.mean),
  };
}

/** Of every sampled real, in the order of a draw. */
function estimatesOf(result: FitResult): Estimate[] {
  const { data, respondents, cultures, population } = result;
  return [
    ...respondents.map(({ ability }) => ability),
    ...respondents.map(({ bias }) => bias),
    ...data.labels.flatMap((label) => respondents.map(({ biasByLabel }) => biasByLabel?.[label])),
    ...(cultures ?? [result]).flatMap(({ items }) => items.map(({ difficulty }) => difficulty)),
    result.baseRate,
    ...data.labels.map((label) => result.baseRateByLabel?.[label]),
    ...(cultures ?? []).map(({ shareEstimate }) => shareEstimate),
    ...(population?.abilityLocation ?? []),
    population?.abilityScale,
    population?.biasLocation,
    population?.biasScale,
    population?.difficultyScale,
    population?.biasSlope,
  ].filter((estimate) => estimate !== null && estimate !== undefined);
}

export function runJags({ model, ...entry }: Entry): Promise<Outcome> {
  const program =
    'pivot' in model
      ? extendedProgram(model, 'centred')
      : gcm3Program(model.data, model.specification.fixedBaseRate);
  const variables = sampledVariables(model.reals).map(({ name }) => name);
  return timeJags({ ...program, variables }, entry);
}

type PeerEntry = Length & Pick<Entry, 'scratch'>;

export async function timeJags(
  program: Omit<JagsJob, keyof Length>,
  entry: PeerEntry,
): Promise<Outcome> {
  const job = { ...entry, ...program };
  const folders = Array.from({ length: entry.chains }, (_, chain) =>
    join(entry.scratch, `chain-${chain + 1}`),
  );
  const { seconds } = await timed(() =>
    Promise.all(folders.map((folder, chain) => runJagsChain(job, chain + 1, folder))),
  );
  return outcomeOf('jags', seconds, readJagsDraws(folders, entry.draws));
}

/** Only for `gcm3` with a base rate of ½. */
export function runNumPyro(python: string, { model: { data }, ...entry }: Entry): Promise<Outcome> {
  const reals = 2 * data.respondents.length + data.items.length;
  return timeNumPyro(python, { script: 'gcm3_numpyro.py', data, reals }, entry);
}

export async function timeNumPyro(
  python: string,
  { script, data, reals }: { script: string; data: Responses; reals: number },
  { chains, warmup, draws, scratch }: PeerEntry,
): Promise<Outcome> {
  const [respondents, items] = [data.respondents.length, data.items.length];
  const [jobPath, drawsPath] = [join(scratch, 'job.json'), join(scratch, 'draws.f32')];
  const job = { chains, warmup, draws, respondents, items, ...listResponses(data) };
  writeFileSync(jobPath, JSON.stringify(job));

  const { seconds } = await timed(() =>
    runProgram(python, [repositoryPath(`bench/peers/${script}`), jobPath, drawsPath]),
  );
  const shape = { reals, categories: 0, probabilities: 0 };
  const block = createDrawBlock(shape, chains, 1, draws);
  new Uint8Array(block.reals.buffer).set(readFileSync(drawsPath));
  return outcomeOf('numpyro', seconds, block);
}

/** A peer's ESS comes from the code that gives ours, and the peer is not charged for its time. */
async function outcomeOf(name: string, seconds: number, block: DrawBlock): Promise<Outcome> {
  const { essBulk, mean } = await summarize([block], {
    superchainSize: 1,
    threads: new Threads(1),
  });
  return { name, seconds, ess: Math.min(...essBulk), means: [...mean] };
}
