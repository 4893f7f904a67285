/** How often the 95% intervals of known effects hold them: `node dist/bench/covariates.js --help`. */
import { program } from 'commander';
import { fit } from '../src/index.js';
import { drawNormal, randomStream, type Random } from '../src/math/random.js';
import { sigmoid } from '../src/math/special.js';
import { times } from './stated/case.js';
import { someOf, wholeNumber } from './support/flags.js';

const [RESPONDENTS, ITEMS] = [40, 15];
const EFFECTS = { age: 0.02, 'sex: male': -0.4 };
const MISSING = 0.1;
const RUN = { chains: 4, superchainSize: 1, warmup: 200, draws: 300, threads: 1, checks: false };

/** Draws the items, and gives what draws the row of a respondent with some ability. */
type Study = (random: Random) => (ability: number) => number[];

const appraisals: Study = (random) => {
  const items = times(ITEMS, () => [drawNormal(random), 0.3 * drawNormal(random)]);
  return (ability) => {
    const [scale, bias] = [Math.exp(0.2 * drawNormal(random)), 0.3 * drawNormal(random)];
    const noise = (hardness: number): number =>
      Math.exp(hardness - 0.5 - ability) * drawNormal(random);
    return items.map(([truth, hardness]) => scale * (truth + noise(hardness)) + bias);
  };
};

/** Each is written by hand, without the model's statement. */
const STUDIES = {
  gcm3(random) {
    const items = times(ITEMS, () => [Number(random() < 0.5), 0.8 * drawNormal(random)]);
    return (ability) => {
      const bias = sigmoid(0.5 * drawNormal(random));
      const knows = (hardness: number): boolean => random() < sigmoid(0.5 + ability - hardness);
      return items.map(([key, hardness]) => (knows(hardness) ? key : Number(random() < bias)));
    };
  },
  rasch(random) {
    const items = times(ITEMS, () => drawNormal(random));
    return (ability) => items.map((hardness) => Number(random() < sigmoid(ability - hardness)));
  },
  '2pl'(random) {
    const items = times(ITEMS, () => [1.3 + 0.3 * drawNormal(random), drawNormal(random)]);
    return (ability) =>
      items.map(([slope, hardness]) => Number(random() < sigmoid(slope * (ability - hardness))));
  },
  ltrm(random) {
    const row = appraisals(random);
    return (ability) =>
      row(ability).map((seen) => [-1.3, -0.4, 0.5, 1.2].filter((cut) => cut < seen).length);
  },
  crm: appraisals,
  ranking(random) {
    const truths = times(ITEMS, () => drawNormal(random));
    const gumbel = (): number => (-Math.log(-Math.log(random())) * Math.sqrt(6)) / Math.PI;
    return (ability) => truths.map((truth) => -(truth + Math.exp(-ability) * gumbel()));
  },
} satisfies Record<string, Study>;

const NAMES = Object.keys(STUDIES) as (keyof typeof STUDIES)[];
const options = program
  .option('--models <names>', 'models to run', someOf(NAMES), NAMES)
  .option('--replicates <count>', 'data sets for each', wholeNumber, 200)
  .parse()
  .opts<{ models: typeof NAMES; replicates: number }>();

for (const model of options.models) {
  const tallies = Object.entries(EFFECTS).map(([name, truth]) => ({
    name,
    truth,
    held: 0,
    sum: 0,
  }));
  for (let replicate = 0; replicate < options.replicates; replicate++) {
    const random = randomStream(`${model} ${replicate}`, 'covariates');
    // The men are older, so a missing age says something of the other effect.
    const people = times(RESPONDENTS, (at) => ({
      isMale: at % 2,
      age: 45 + 10 * (at % 2) + 15 * drawNormal(random),
    }));
    const [row, spread] = [STUDIES[model](random), model === '2pl' ? 1 : 0.5];
    const matrix = people.map(({ isMale, age }) =>
      row(
        EFFECTS.age * (age - 50) +
          EFFECTS['sex: male'] * (isMale - 0.5) +
          spread * drawNormal(random),
      ),
    );
    const covariates = {
      age: people.map(({ age }) => (random() < MISSING ? null : age)),
      sex: people.map(({ isMale }) => (isMale ? 'male' : 'female')),
    };
    const { effects } = await fit(matrix, { ...RUN, model, covariates, seed: replicate });
    effects?.forEach(({ estimate: { mean, lower, upper } }, at) => {
      const tally = tallies[at];
      tally.held += Number((lower ?? NaN) <= tally.truth && tally.truth <= (upper ?? NaN));
      tally.sum += mean;
    });
  }
  for (const { name, truth, held, sum } of tallies)
    console.log(
      `${model}, ${name}: ${((100 * held) / options.replicates).toFixed(1)}% held ${truth}; the mean estimate was ${(sum / options.replicates).toFixed(3)}`,
    );
}
