/** The 2PL against JAGS and NumPyro: `node dist/bench/peers/race-2pl.js --help`. Use a quiet machine. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import type { ItemResponseResult } from '../../src/findings/item-response/result.js';
import type { Estimate, ModelResult } from '../../src/findings/result.js';
import { randomStream } from '../../src/math/random.js';
import { ITEM_PRIORS } from '../../src/models/item-response/parts.js';
import { processorName } from '../../src/platform/machine.js';
import { availableThreads } from '../../src/platform/threads.js';
import { drawResponses } from '../stated/case.js';
import { itemResponseCase } from '../stated/item-response.js';
import { positiveNumber, someOf } from '../support/flags.js';
import { wideText } from '../support/response-list.js';
import { runOurs, timeJags, timeNumPyro, type Length, type Outcome } from './contestants.js';
import { printStandings } from './standings.js';

const [RESPONDENTS, ITEMS] = [1000, 50];
const cores = availableThreads();

/** As in workloads.ts, a warm-up is short beside its sampling, and a run is long beside its start-up. */
const LENGTHS = {
  simd: { chains: 16, warmup: 300, draws: 3000 },
  jags: { chains: cores, warmup: 100, draws: 600 },
  numpyro: { chains: cores, warmup: 300, draws: 1500 },
};
const CONTESTANTS = Object.keys(LENGTHS) as (keyof typeof LENGTHS)[];

const options = program
  .description(
    'Times whole processes that fit one simulated test, one after another, each on every core.',
  )
  .option('--contestants <names>', 'who runs', someOf(CONTESTANTS), CONTESTANTS)
  .option('--length <factor>', "multiplies everyone's draws", positiveNumber, 1)
  .option('--python <path>', 'a Python that has NumPyro', 'python3')
  .parse()
  .opts<{ contestants: typeof CONTESTANTS; length: number; python: string }>();

const test = itemResponseCase('2pl', { length: ITEMS, priors: ITEM_PRIORS });
const [questionnaire, random] = [test.questionnaire(RESPONDENTS), randomStream('1', 'race')];
const data = drawResponses(
  test,
  questionnaire,
  test.drawState(questionnaire, random, true),
  1,
  random,
);

const scratch = mkdtempSync(join(tmpdir(), 'condorcet-race-'));
console.log(`${processorName()}, ${cores} cores, Node.js ${process.version}`);
try {
  const rows: (Outcome & Length)[] = [];
  for (const contestant of options.contestants) {
    const length = {
      ...LENGTHS[contestant],
      draws: Math.ceil(options.length * LENGTHS[contestant].draws),
    };
    rows.push({ ...(await run(contestant, length)), ...length });
  }
  printStandings(`2pl, ${RESPONDENTS} × ${ITEMS}`, rows);
} finally {
  rmSync(scratch, { recursive: true });
}

function run(contestant: (typeof CONTESTANTS)[number], length: Length): Promise<Outcome> {
  const entry = { ...length, scratch };
  if (contestant === 'jags') return timeJags(test.jags(data), entry);
  if (contestant === 'numpyro')
    return timeNumPyro(
      options.python,
      { script: '2pl_numpyro.py', data, reals: RESPONDENTS + 2 * ITEMS },
      entry,
    );
  const file = join(scratch, 'scores.csv');
  writeFileSync(file, wideText(data));
  return runOurs(contestant, { ...length, file, flags: ['--model', '2pl'] }, { sampled });
}

function sampled(result: ModelResult): Estimate[] {
  const { respondents, items } = result as ItemResponseResult;
  return [
    ...respondents.map(({ ability }) => ability),
    ...items.map(({ discrimination }) => discrimination),
    ...items.map(({ intercept }) => intercept),
  ] as Estimate[];
}
