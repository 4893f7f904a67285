/** Runs `gcm3.jags` through the `jags` command, one process to a chain, and reads its draws. */
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { labelCount, NO, YES, type Responses } from '../../src/data/responses.js';
import { createDrawBlock, runStart, type DrawBlock } from '../../src/models/draws.js';
import { repositoryPath, runProgram } from './processes.js';
import { listResponses } from './response-list.js';

export interface JagsJob {
  readonly data: Responses;
  /** `null` when the base rate is learned. */
  readonly fixedBaseRate: number | null;
  readonly warmup: number;
  readonly draws: number;
  /** The variables to keep, in the order that their scalars take in a draw. */
  readonly variables: readonly string[];
}

/** Leaves the chain's files in `folder`. The seed counts from 1. */
export async function runJagsChain(job: JagsJob, seed: number, folder: string): Promise<void> {
  const script = [
    'model in gcm3.jags',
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
  copyFileSync(repositoryPath('bench/support/gcm3.jags'), join(folder, 'gcm3.jags'));
  writeFileSync(join(folder, 'data.R'), dumpData(job));
  writeFileSync(join(folder, 'start.R'), dumpStart(job.data, seed));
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

function dumpData({ data, fixedBaseRate }: JagsJob): string {
  const { respondent, item, label } = listResponses(data);
  return dump({
    respondents: data.respondents.length,
    items: data.items.length,
    respondent: respondent.map((index) => index + 1),
    item: item.map((index) => index + 1),
    response: label,
    ...(fixedBaseRate === null ? {} : { baseRate: fixedBaseRate }),
  });
}

/** Keys start at the majority vote, which spares JAGS the search for them. */
function dumpStart({ byItem, items }: Responses, seed: number): string {
  return dump({
    '.RNG.name': 'base::Mersenne-Twister',
    '.RNG.seed': seed,
    key: items.map((_, item) =>
      labelCount(byItem, item, YES) > labelCount(byItem, item, NO) ? YES : NO,
    ),
  });
}

/** R's `dump` format. */
function dump(values: Record<string, string | number | number[]>): string {
  return Object.entries(values)
    .map(
      ([name, value]) =>
        `"${name}" <- ${Array.isArray(value) ? `c(${value.join(', ')})` : JSON.stringify(value)}\n`,
    )
    .join('');
}
