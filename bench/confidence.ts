/**
 * The studies of docs/guide/confidence.md that need no outside data.
 *
 *   node dist/bench/confidence.js fitting [DATA_SETS] [--chains N]   false alarms on data from the models
 *   node dist/bench/confidence.js runaway [DATA_SETS] [--method M]   the default base rate, against the right choice
 *   node dist/bench/confidence.js orders [ORDERS] [--particles N]    smc, with the rows in several orders
 */
import { Command } from 'commander';
import { createResponses, listResponses, type Responses } from '../src/data/responses.js';
import { isAdjusted } from '../src/findings/wording/calibration.js';
import { isWarned, percentage } from '../src/findings/wording/phrases.js';
import {
  fit,
  simulate,
  type FitOptions,
  type ModelFitOptions,
  type ModelSimulateOptions,
  type SimulateOptions,
  type SimulateResult,
} from '../src/index.js';
import { randomStream } from '../src/math/random.js';
import { mean } from '../src/math/vectors.js';
import { wholeNumber } from './support/flags.js';

const SIZES: SimulateOptions[] = [
  { respondents: 10, items: 30 },
  { respondents: 20, items: 40 },
  { respondents: 40, items: 40 },
  { respondents: 6, items: 150 },
  { respondents: 40, items: 120, density: 0.2 },
];

/** What to draw from, and to fit. There are as many as share no factor with the sizes. */
const MODELS: [ModelSimulateOptions, ModelFitOptions][] = [
  [{}, {}],
  [{ baseRate: 'learn' }, {}],
  [{ model: 'gcm1' }, { model: 'gcm1' }],
  [{ model: 'gcm2g' }, { model: 'gcm2g' }],
  [{ model: 'gcm2d' }, { model: 'gcm2d' }],
  [{ multipleChoice: true, labels: 4 }, {}],
  [{ dontKnow: '?' }, {}],
  [{ model: 'dawid-skene', labels: 3 }, { model: 'dawid-skene' }],
];

const LEANING: SimulateOptions = { abilityPrior: [1, 6], biasPrior: [6, 2] };
const LARGE: SimulateOptions = { respondents: 100, items: 2500, density: 0.04 };

const KEYS: Record<string, SimulateOptions> = {
  leaning: LEANING,
  guessing: { abilityPrior: [1, 1000] },
  'rare Yes': { baseRate: 0.1 },
  'rare Yes, able respondents': { baseRate: 0.05, abilityPrior: [4, 2] },
  'rare Yes, weak respondents': { baseRate: 0.1, abilityPrior: [1, 5] },
  'rare Yes, mild biases': { baseRate: 0.1, abilityPrior: [2, 3], biasPrior: [4, 4] },
  'rare Yes, no biases': { model: 'gcm1', baseRate: 0.1, abilityPrior: [3, 4] },
  'rare Yes, no biases, large': { ...LARGE, model: 'gcm1', baseRate: 0.05, abilityPrior: [2, 2] },
  'leaning, equal items, large': {
    ...LARGE,
    model: 'gcm2d',
    abilityPrior: [2, 5],
    biasPrior: [1, 0.3],
  },
  'leaning, sparse': { ...LEANING, respondents: 200, items: 300, density: 0.025 },
  'leaning, large': { ...LEANING, ...LARGE },
};

const program = new Command()
  .argument('<study>', 'fitting, runaway or orders')
  .argument('[count]', 'data sets, or orders', wholeNumber)
  .option('--method <method>')
  .option('--chains <n>', '', wholeNumber)
  .option('--particles <n>', '', wholeNumber)
  .parse();
const run = { ...program.opts<FitOptions>(), seed: 1, threads: 1 };

function truthOf({ items }: SimulateResult): Record<string, string> {
  return Object.fromEntries(items.map(({ id, answer }) => [id, answer]));
}

async function fitting(count = 200): Promise<void> {
  const totals = {
    adjusted: 0,
    'base rate held': 0,
    'with a family': 0,
    converged: 0,
    'of those, usable': 0,
  };
  for (let seed = 1; seed <= count; seed++) {
    const [drawn, fitted] = MODELS[seed % MODELS.length];
    const setting = { ...SIZES[seed % SIZES.length], ...drawn, seed };
    const result = await fit((await simulate(setting)).responses, { ...run, ...fitted });
    const { calibration, convergence, search, trust, families } = result;
    const converged = (convergence ?? search)?.converged ?? true;
    totals.adjusted += Number(isAdjusted(result));
    totals['base rate held'] += Number(isWarned(result, 'priors-fitted'));
    totals['with a family'] += Number(families.length > 0);
    totals.converged += Number(converged);
    totals['of those, usable'] += Number(converged && trust.usable);
    if (isAdjusted(result) || !trust.usable || families.length > 0)
      console.log(
        JSON.stringify(setting),
        calibration?.z.toFixed(1),
        ...trust.reasons.map(({ code }) => code),
      );
  }
  console.table([{ sets: count, ...totals }]);
}

async function runaway(count = 20): Promise<void> {
  for (const [name, setting] of Object.entries(KEYS)) {
    // A large set says as much as many small ones.
    const seeds = setting.items ? Math.ceil(count / 10) : count;
    const sets: SimulateResult[] = [];
    for (let seed = 1; seed <= seeds; seed++)
      sets.push(await simulate({ respondents: 20, items: 60, ...setting, seed }));
    const rows = [];
    // What the default is to match: an even base rate, or a free one where the key is rare.
    const match = setting.baseRate ? ({ baseRatePrior: [1, 1] } as const) : { baseRate: 0.5 };
    for (const prior of [{}, match]) {
      const results = [];
      for (const set of sets)
        results.push(
          await fit(set.responses, { ...run, ...prior, checks: false, truth: truthOf(set) }),
        );
      const sure = results.flatMap(({ score }) => score?.calibration.at(-1) ?? []);
      const total = (of: (band: (typeof sure)[number]) => number): number =>
        sure.reduce((sum, band) => sum + of(band), 0);
      rows.push({
        options: JSON.stringify(prior),
        right: percentage(mean(results.map(({ score }) => score?.accuracy ?? NaN))),
        vote: percentage(mean(results.map(({ score }) => score?.majority.accuracy ?? NaN))),
        'wrong over 0.99': `${total(({ items, correct }) => items - correct)} of ${total(({ items }) => items)}`,
        held: results.filter((result) => isWarned(result, 'priors-fitted')).length,
        doubted: results.filter((result) => isWarned(result, 'base-rate-in-doubt')).length,
        usable: results.filter(({ trust }) => trust.usable).length,
      });
    }
    console.log(name);
    console.table(rows);
  }
}

/** The first six respondents say the opposite. The orders are as drawn, reversed, and then at random. */
async function orders(count = 10): Promise<void> {
  const set = await simulate({ respondents: 20, items: 40, abilityPrior: [6, 2], seed: 1 });
  const list = listResponses(set.responses.byItem);
  const label = Array.from(list.label, (own, at) => (list.respondent[at] < 6 ? 1 - own : own));
  const inOrder = (ranks: readonly number[]): Responses => {
    const order = [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
    const respondents = order.map((own) => set.responses.respondents[own]);
    const respondent = Array.from(list.respondent, (own) => order.indexOf(own));
    return createResponses({ ...set.responses, respondents }, { ...list, respondent, label });
  };
  const rows = [];
  for (let index = 0; index < count; index++) {
    const random = randomStream(String(index), 'order');
    const data = inOrder(set.respondents.map((_, place) => [place, -place].at(index) ?? random()));
    const { score, filter } = await fit(data, { ...run, method: 'smc', truth: truthOf(set) });
    rows.push({
      wrong: score?.wrong.map(({ id }) => id).join(' '),
      evidence: filter?.logEvidence.toFixed(2),
      error: filter?.logEvidenceError?.toFixed(2),
      keys: filter?.optima.length,
    });
  }
  console.table(rows);
}

const [name, count] = program.processedArgs as [string, number | undefined];
const study = new Map(Object.entries({ fitting, runaway, orders })).get(name) ?? program.help();
await study(count);
