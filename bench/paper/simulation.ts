/** Tables 5 and 6, with many data sets of each condition where the paper had one. */
import { UNIT_PARAMETERS } from '../../src/models/gcm/constraints.js';
import type { GcmSampler } from '../../src/models/gcm/model.js';
import { CONDITIONS, TABLE_6B, type Condition } from './printed.js';
import { runReplicate, type Replicate } from './replicate.js';
import { mean, printTable, quantile, short } from './table.js';

interface Outcome extends Condition {
  readonly replicates: readonly Replicate[];
}

export async function reproduceSimulation(
  count: number,
  seed: string,
  sampler: GcmSampler,
): Promise<void> {
  const outcomes: Outcome[] = [];
  for (const condition of CONDITIONS) {
    const replicates: Replicate[] = [];
    for (let index = 0; index < count; index++)
      replicates.push(await runReplicate(condition, `${seed} ${index}`, sampler));
    outcomes.push({ ...condition, replicates });
  }
  printErrors(outcomes);
  printMisses(outcomes);
  printKeyProbabilities(outcomes);

  const effective = outcomes.flatMap(({ replicates }) =>
    replicates.map((one) => one.fewestEffectiveDraws),
  );
  const sorted = Float64Array.from(effective).sort();
  console.log(
    `A fit's smallest bulk ESS: median ${quantile(sorted, 0.5).toFixed(0)}, ` +
      `5th percentile ${quantile(sorted, 0.05).toFixed(0)}, least ${sorted[0].toFixed(0)}.`,
  );
}

/** The paper's figure, then the replicates' mean and middle 95%. A star if it lies outside that. */
function beside(
  printed: number,
  values: readonly number[],
  digits: number,
  meanDigits = digits,
): string {
  const sorted = Float64Array.from(values).sort();
  const [lower, upper] = [0.025, 0.975].map((share) => short(quantile(sorted, share), digits));
  const star = printed < Number(lower) || printed > Number(upper) ? '\\*' : '';
  return `${short(printed, digits)}${star} / ${short(mean(values), meanDigits)} (${lower} to ${upper})`;
}

function printErrors(outcomes: readonly Outcome[]): void {
  const sizeOf = ({ respondents, items }: Condition): string => `${respondents} × ${items}`;
  const column = ({ recovery, replicates }: Outcome, figure: number): string[] =>
    recovery.map((printed, parameter) =>
      beside(
        printed[figure],
        replicates.map((one) => one.recovery[parameter][figure]),
        2,
      ),
    );
  const header = ['N × M', 'Ability', 'Bias', 'Difficulty'];
  printTable(
    'Tables 5 and 6a: mean absolute error, and right keys',
    [...header, 'Right keys'],
    outcomes.map((outcome) => [
      sizeOf(outcome),
      ...column(outcome, 0),
      beside(
        outcome.rightKeys,
        outcome.replicates.map(({ rightKeys }) => rightKeys),
        0,
        1,
      ),
    ]),
  );
  printTable(
    'Table 5: standard deviation of the absolute errors',
    header,
    outcomes.map((outcome) => [sizeOf(outcome), ...column(outcome, 1)]),
  );
}

/** A replicate of the whole study is one data set of each condition. */
function printMisses(outcomes: readonly Outcome[]): void {
  const total = (count: (outcome: Outcome) => number): number =>
    outcomes.reduce((sum, outcome) => sum + count(outcome), 0);
  const rows = UNIT_PARAMETERS.map((name, parameter) => [
    name,
    String(total(({ respondents, items }) => (name === 'difficulty' ? items : respondents))),
    ...[2, 3].map((figure) => {
      const studies = outcomes[0].replicates.map((_, index) =>
        total(({ replicates }) => replicates[index].recovery[parameter][figure]),
      );
      return beside(
        total(({ recovery }) => recovery[parameter][figure]),
        studies,
        0,
        1,
      );
    }),
  ]);
  const header = [
    'Parameter',
    'True values',
    'Outside the 95% interval',
    'Outside the 98% interval',
  ];
  printTable('Table 5: misses over the twelve conditions', header, rows);
}

function printKeyProbabilities(outcomes: readonly Outcome[]): void {
  // A difficulty of .1 belongs to (0, .1], whatever its rounding.
  const tenthOf = (difficulty: number): number => Math.ceil(10 * difficulty - 1e-9) - 1;
  const columns = [...TABLE_6B].map(([respondents, printed]) => {
    const items = outcomes
      .filter((outcome) => outcome.respondents === respondents)
      .flatMap(({ replicates }) => replicates.flatMap((one) => one.items));
    return printed.map((figure, tenth) => {
      const within = items.filter(({ difficulty }) => tenthOf(difficulty) === tenth);
      return `${short(figure)} / ${short(mean(within.map(({ probability }) => probability)))}`;
    });
  });
  printTable(
    'Table 6b: the probability of the true key',
    ['Difficulty', ...[...TABLE_6B.keys()].map((respondents) => `N = ${respondents}`)],
    columns[0].map((_, tenth) => [
      `${short(tenth / 10, 1)} to ${short((tenth + 1) / 10, 1)}`,
      ...columns.map((cells) => cells[tenth]),
    ]),
  );
}
