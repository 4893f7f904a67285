/** The extended model against JAGS: `node dist/bench/calibration/extended/against-jags.js --help`. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { openEngine } from '../../../src/engines/registry.js';
import { randomStream } from '../../../src/math/random.js';
import { createDrawBlock, runStart, type DrawBlock } from '../../../src/models/draws.js';
import type { ExtendedModel } from '../../../src/models/extended/model.js';
import { type Variable } from '../../../src/models/model.js';
import { Threads } from '../../../src/platform/threads.js';
import type { DrawLayout } from '../../oracle/extended-state.js';
import type { PriorDraw } from '../../oracle/extended-prior.js';
import { someOf, wholeNumber } from '../../support/flags.js';
import { extendedProgram, sampledVariables } from '../../support/jags-extended.js';
import { readJagsDraws, runJagsChain } from '../../support/jags.js';
import { sampleOn } from '../../support/sample-on.js';
import {
  FEWEST_RARE_DRAWS,
  meansOf,
  reportAgreement,
  type Comparison,
  type Mean,
} from '../agreement.js';
import { CASE_NAMES, drawReplicate, type CaseName } from './cases.js';
import { quantitiesOf } from './quantities.js';
import { forEachDraw } from './unknowns.js';

const JAGS = { chains: 4, warmup: 1000 };
const OURS = { chains: 16, superchainSize: 4, warmup: 300, thin: 4 };

const { cases, draws } = program
  .description('Compares posterior means. The status is 1 if they differ by more than chance.')
  .option('--cases <names>', 'cases to run', someOf(CASE_NAMES), CASE_NAMES)
  .option('--draws <count>', 'on each side, of all chains together', wholeNumber, 16_000)
  .parse()
  .opts<{ cases: CaseName[]; draws: number }>();

const engine = await openEngine('simd', { threads: new Threads(1) });
const scratch = mkdtempSync(join(tmpdir(), 'condorcet-jags-'));
try {
  const comparisons: Comparison[] = [];
  for (const name of cases) comparisons.push(...(await compare(name)));
  reportAgreement(comparisons);
} finally {
  rmSync(scratch, { recursive: true });
  await engine.close();
}

async function compare(name: CaseName): Promise<Comparison[]> {
  const { truth, model } = drawReplicate(name, randomStream(name, 'against JAGS'));
  const names = Object.entries(quantitiesOf(model, truth)).flatMap(([quantity, values]) =>
    values.map(() => quantity),
  );
  const ours = await ourMeans(model, names.length);
  const jags = await jagsMeans(model, names.length, join(scratch, name));

  // A rare event is left to the sum of its kind.
  const isRare = (scalar: number): boolean =>
    /^(key|same culture)/.test(names[scalar]) &&
    Math.min(ours[scalar].mean, 1 - ours[scalar].mean) * draws < FEWEST_RARE_DRAWS;
  const tested = [...names.keys()].filter((scalar) => !isRare(scalar));
  console.log(`${name}: ${names.length - tested.length} rare events`);
  return tested.map((scalar) => ({ variable: name, ours: ours[scalar], jags: jags[scalar] }));
}

async function ourMeans(model: ExtendedModel, scalars: number): Promise<Mean[]> {
  const { blocks } = await sampleOn(engine, model, {
    ...OURS,
    draws: Math.ceil(draws / OURS.chains),
  });
  return meansOf(
    blocks.map((block) => {
      const [quantities, write] = quantityBlock(model, block, scalars);
      forEachDraw(model, block, write);
      return quantities;
    }),
  );
}

async function jagsMeans(model: ExtendedModel, scalars: number, folder: string): Promise<Mean[]> {
  const sampled = sampledVariables([...model.reals, ...model.categories]);
  const job = {
    ...extendedProgram(model, 'non-centred'),
    ...JAGS,
    draws: Math.ceil(draws / JAGS.chains),
    variables: sampled.map(({ name }) => name),
  };
  const folders = Array.from({ length: JAGS.chains }, (_, chain) => `${folder}-${chain + 1}`);
  for (const [chain, own] of folders.entries()) await runJagsChain(job, chain + 1, own);
  const block = readJagsDraws(folders, job.draws);

  let end = 0;
  const variables = [...model.reals, ...model.categories].map((variable): Variable => {
    const size = sampled.includes(variable) ? variable.size : 0;
    end += size;
    return { ...variable, size, offset: end - size };
  });
  const layout: DrawLayout = { ...model, reals: variables, categories: variables };
  const [quantities, write] = quantityBlock(model, block, scalars);
  forEachDraw(layout, block, write, 'reals');
  return meansOf([quantities]);
}

/** An empty block for the quantities of a block's draws, and what fills it. */
function quantityBlock(
  model: ExtendedModel,
  { chains, draws }: DrawBlock,
  scalars: number,
): [DrawBlock, (unknowns: PriorDraw, chain: number, draw: number) => void] {
  const block = createDrawBlock(
    { reals: scalars, categories: 0, probabilities: 0 },
    chains,
    1,
    draws,
  );
  const write = (unknowns: PriorDraw, chain: number, draw: number): void => {
    let scalar = 0;
    for (const values of Object.values(quantitiesOf(model, unknowns)))
      for (const value of values)
        block.reals[runStart(block, 'reals', chain, scalar++) + draw] = value;
  };
  return [block, write];
}
