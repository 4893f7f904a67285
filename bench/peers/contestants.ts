/** Each way of fitting `gcm3` with a base rate of ½, timed from a process's start to its exit. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FitResult } from '../../src/analysis/result.js';
import type { Responses } from '../../src/data/responses.js';
import { summarize } from '../../src/diagnostics/summary/summarize.js';
import { createDrawBlock, type DrawBlock } from '../../src/models/draws.js';
import { Threads } from '../../src/platform/threads.js';
import { runCondorcet } from '../support/command.js';
import { readJagsDraws, runJagsChain } from '../support/jags.js';
import { repositoryPath, runProgram, timed } from '../support/processes.js';
import { listResponses } from '../support/response-list.js';

const BASE_RATE = 0.5;

export interface Length {
  readonly chains: number;
  readonly warmup: number;
  readonly draws: number;
}

export interface Entry extends Length {
  readonly file: string;
  readonly data: Responses;
  /** An empty folder. */
  readonly scratch: string;
}

export interface Outcome {
  /** What really ran. */
  readonly name: string;
  readonly seconds: number;
  /** The smallest bulk ESS over abilities, biases and difficulties. */
  readonly ess: number;
  /** The posterior means of those, which show that all have fitted the same model. */
  readonly means: readonly number[];
}

export async function runOurs(engine: string, entry: Entry): Promise<Outcome> {
  const { file, chains, warmup, draws } = entry;
  const flags = { model: 'gcm3', 'base-rate': BASE_RATE, engine, chains, warmup, draws, seed: 1 };
  const { value, seconds } = await timed(() =>
    runCondorcet(['fit', file, '--no-checks', '--json'], flags),
  );
  const result = JSON.parse(value) as FitResult;
  const estimates = [
    ...result.respondents.map(({ ability }) => ability),
    ...result.respondents.map(({ bias }) => bias),
    ...result.items.map(({ difficulty }) => difficulty),
  ];
  return {
    name: result.engine.name,
    seconds,
    ess: Math.min(...estimates.map((estimate) => estimate?.essBulk ?? NaN)),
    means: estimates.map((estimate) => estimate?.mean ?? NaN),
  };
}

export async function runJags(
  entry: Entry,
  fixedBaseRate: number | null = BASE_RATE,
): Promise<Outcome> {
  const job = { ...entry, fixedBaseRate, variables: ['ability', 'bias', 'difficulty'] };
  const folders = Array.from({ length: entry.chains }, (_, chain) =>
    join(entry.scratch, `chain-${chain + 1}`),
  );
  const { seconds } = await timed(() =>
    Promise.all(folders.map((folder, chain) => runJagsChain(job, chain + 1, folder))),
  );
  return outcomeOf('jags', seconds, readJagsDraws(folders, entry.draws));
}

export async function runNumPyro(python: string, entry: Entry): Promise<Outcome> {
  const { data, chains, warmup, draws, scratch } = entry;
  const [respondents, items] = [data.respondents.length, data.items.length];
  const [jobPath, drawsPath] = [join(scratch, 'job.json'), join(scratch, 'draws.f32')];
  const job = { chains, warmup, draws, respondents, items, ...listResponses(data) };
  writeFileSync(jobPath, JSON.stringify(job));

  const { seconds } = await timed(() =>
    runProgram(python, [repositoryPath('bench/peers/gcm3_numpyro.py'), jobPath, drawsPath]),
  );
  const shape = { reals: 2 * respondents + items, categories: 0, probabilities: 0 };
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
