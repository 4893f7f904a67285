/** `gcm3` against a long run of JAGS: `node dist/bench/calibration/against-jags.js --help`. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import { runFit } from '../../src/commands/fit.js';
import { readResponses } from '../../src/data/read.js';
import type { Chains, SampledFit } from '../../src/findings/fit.js';
import { createDrawBlock, runStart } from '../../src/models/draws.js';
import { gcm3Program } from '../support/jags-gcm3.js';
import { readJagsDraws, runJagsChain } from '../support/jags.js';
import {
  FEWEST_RARE_DRAWS,
  meansOf,
  reportAgreement,
  type Comparison,
  type Mean,
} from './agreement.js';

const JAGS = { chains: 8, warmup: 500, draws: 3000 };
const OURS = { engine: 'simd', chains: 128, warmup: 500, draws: 1000, thin: 4, seed: 1 } as const;

/** The model's own order, and then the key. */
const VARIABLES = ['ability', 'bias', 'difficulty', 'baseRate', 'key'];

const { chainsIn } = program
  .description('Compares posterior means. The status is 1 if they differ by more than chance.')
  .argument('<folder>', 'holds label.csv')
  .requiredOption('--chains-in <folder>', 'where JAGS writes; a finished chain there is used again')
  .parse()
  .opts<{ chainsIn: string }>();

const data = await readResponses(join(program.args[0], 'label.csv'), {});
const folders = Array.from({ length: JAGS.chains }, (_, chain) =>
  join(chainsIn, `chain-${chain + 1}`),
);
for (const [chain, folder] of folders.entries()) {
  const job = { ...JAGS, ...gcm3Program(data, null), variables: VARIABLES };
  if (!existsSync(join(folder, 'CODAchain1.txt'))) await runJagsChain(job, chain + 1, folder);
}
const jagsDraws = readJagsDraws(folders, JAGS.draws);

const { result, chains } = (await runFit(data, { ...OURS, checks: false })) as SampledFit;
console.log(`Ours: ${result.convergence?.verdict ?? ''}`);
const theirs = await meansOf([jagsDraws]);
reportAgreement([...(await compareReals(chains, theirs)), ...(await compareKeys(chains, theirs))]);

async function compareReals({ model, run }: Chains, jags: readonly Mean[]): Promise<Comparison[]> {
  const ours = await meansOf(run.sample.blocks);
  return model.reals
    .filter(({ name }) => VARIABLES.includes(name))
    .flatMap(({ name, offset, size }) =>
      ours
        .slice(offset, offset + size)
        .map((mean, unit) => ({ variable: name, ours: mean, jags: jags[offset + unit] })),
    );
}

async function compareKeys({ run }: Chains, jags: readonly Mean[]): Promise<Comparison[]> {
  const firstKey = jags.length - data.items.length;
  const byChain = run.sample.chainProbabilities();
  const comparisons: Comparison[] = [];

  // How many near-certain keys have their rarer answer: in each chain of ours, each draw of JAGS.
  const ourTotals = new Float32Array(OURS.chains);
  const jagsTotals = createDrawBlock({ ...jagsDraws.shape, reals: 1 }, JAGS.chains, 1, JAGS.draws);

  run.sample.probabilities().forEach((probability, item) => {
    const chains = byChain.subarray(item * OURS.chains, (item + 1) * OURS.chains);
    const answer = Math.round(probability);
    if (Math.abs(probability - answer) * JAGS.chains * JAGS.draws >= FEWEST_RARE_DRAWS) {
      comparisons.push({
        variable: 'key',
        ours: meanOfChains(chains),
        jags: jags[firstKey + item],
      });
      return;
    }
    chains.forEach((value, chain) => (ourTotals[chain] += Math.abs(value - answer)));
    for (let chain = 0; chain < JAGS.chains; chain++) {
      const start = runStart(jagsDraws, 'reals', chain, firstKey + item);
      for (let draw = 0; draw < JAGS.draws; draw++)
        jagsTotals.reals[chain * JAGS.draws + draw] += Math.abs(
          jagsDraws.reals[start + draw] - answer,
        );
    }
  });

  const nearCertain = data.items.length - comparisons.length;
  if (nearCertain > 0) {
    const [total] = await meansOf([jagsTotals]);
    const variable = `total of ${nearCertain} near-certain keys`;
    comparisons.push({ variable, ours: meanOfChains(ourTotals), jags: total });
  }
  return comparisons;
}

function meanOfChains(chains: Float32Array): Mean {
  const mean = chains.reduce((sum, value) => sum + value) / chains.length;
  const length = Math.hypot(...chains.map((value) => value - mean));
  return { mean, mcse: length / Math.sqrt(chains.length * (chains.length - 1)) };
}
