/** Runs a model through the `jags` command, one process to a chain, and reads its draws. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Responses } from '../../src/data/responses.js';
import { createDrawBlock, runStart, type DrawBlock } from '../../src/models/draws.js';
import { runProgram } from './processes.js';
import { listResponses } from './response-list.js';

/** A list of lists is a matrix, by columns. Indices count from 1. */
export type JagsValues = Record<string, string | number | readonly number[] | readonly number[][]>;

export interface JagsProgram {
  readonly model: string;
  readonly data: JagsValues;
  readonly start: JagsValues;
}

export interface JagsJob extends JagsProgram {
  readonly warmup: number;
  readonly draws: number;
  /** The variables to keep, in the order that their scalars take in a draw. */
  readonly variables: readonly string[];
}

/** The responses, as the lists `respondent` and `item`, and `response`, whose labels count from 0. */
export function jagsResponses(data: Responses): JagsValues {
  const { respondent, item, label } = listResponses(data);
  return {
    respondents: data.respondents.length,
    items: data.items.length,
    respondent: respondent.map((index) => index + 1),
    item: item.map((index) => index + 1),
    response: label,
  };
}

/** Leaves the chain's files in `folder`. The seed counts from 1. */
export async function runJagsChain(job: JagsJob, seed: number, folder: string): Promise<void> {
  const script = [
    'model in model.jags',
    'data in data.R',
    'compile, nchains(1)',
    'parameters in start.R',
    'initialize',
    `adapt ${job.warmup}`,
    ...job.variables.map((name) => `monitor ${name}`),
    `update ${job.draws}`,
    'coda *',
    'exit',
  ];
  mkdirSync(folder, { recursive: true });
  const generator = { '.RNG.name': 'base::Mersenne-Twister', '.RNG.seed': seed };
  writeFileSync(join(folder, 'model.jags'), job.model);
  writeFileSync(join(folder, 'data.R'), dump(job.data));
  writeFileSync(join(folder, 'start.R'), dump({ ...generator, ...job.start }));
  writeFileSync(join(folder, 'script'), `${script.join('\n')}\n`);
  await runProgram('jags', ['script'], folder);
}

/** The draws that finished chains left in their folders, all as reals. */
export function readJagsDraws(folders: readonly string[], draws: number): DrawBlock {
  const linesOf = (folder: string, file: string): string[] =>
    readFileSync(join(folder, file), 'utf8').trim().split('\n');
  const reals = linesOf(folders[0], 'CODAindex.txt').length;
  const block = createDrawBlock(
    { reals, categories: 0, probabilities: 0 },
    folders.length,
    1,
    draws,
  );
  folders.forEach((folder, chain) => {
    // A line is a sweep's number and a value; scalars follow one another, as in a bundle of one lane.
    const values = linesOf(folder, 'CODAchain1.txt').map((line) =>
      Number(line.slice(line.indexOf(' '))),
    );
    if (values.length !== reals * draws)
      throw new Error(`${folder} does not hold ${draws} draws of ${reals} scalars.`);
    block.reals.set(values, runStart(block, 'reals', chain, 0));
  });
  return block;
}

/** R's `dump` format. */
function dump(values: JagsValues): string {
  return Object.entries(values)
    .map(([name, value]) => `"${name}" <- ${literal(value)}\n`)
    .join('');
}

function literal(value: JagsValues[string]): string {
  if (typeof value !== 'object') return JSON.stringify(value);
  const [column, vector] = [value[0], `c(${value.flat().join(', ')})`];
  if (typeof column !== 'object') return vector;
  return `structure(${vector}, .Dim = c(${column.length}, ${value.length}))`;
}
