/**
 * The search for families, on its own.
 *
 *   node dist/bench/families.js planted [DATA_SETS] [CASE...]   what it finds, and what merging wins
 *   node dist/bench/families.js null [DATA_SETS]                what it finds in data from the models
 *   node dist/bench/families.js time FILE...                    its CPU time, and what it finds
 */
import { mergeFamilies } from '../src/data/families.js';
import type { Responses } from '../src/data/responses.js';
import { searchFamilies, weighMembers } from '../src/estimators/families/search.js';
import { CONFUSED_LABELS, Tree, type Group } from '../src/estimators/families/tree.js';
import { Screen } from '../src/estimators/screen/screen.js';
import { readResponses, simulate, type ModelSimulateOptions } from '../src/index.js';
import { plantFamilies, type Planting } from './support/planted-families.js';

const JUDGES: Planting = {
  items: 1000,
  labels: 3,
  families: [[4, 0.55, 0.85]],
  judges: [0.8, 0.8, 0.8],
  crowd: [20, 0.03],
};

const CASES: Record<string, Partial<Planting>> = {
  judges: {},
  binary: { labels: 2 },
  '12-labels': { labels: 12 },
  '150-items': { items: 150, crowd: [20, 0.2] },
  uneven: { isUneven: true },
  sparse: { items: 3000, density: 0.3, crowd: [200, 0.01] },
  exact: { families: [[4, 0.55, 1]] },
  noisy: { families: [[5, 0.55, 0.75]] },
  'binary-noisy': { labels: 2, families: [[5, 0.4, 0.68]] },
  pair: { families: [[2, 0.55, 0.9]] },
  'binary-pair': { labels: 2, families: [[2, 0.5, 0.9]] },
  good: { families: [[3, 0.82, 0.9]] },
  twelve: { families: [[12, 0.55, 0.85]] },
  two: {
    families: [
      [4, 0.55, 0.85],
      [3, 0.6, 0.9],
    ],
  },
  'two-no-crowd': {
    families: [
      [4, 0.55, 0.85],
      [3, 0.6, 0.9],
    ],
    crowd: [0, 0],
  },
  'no-judges': { judges: [], crowd: [30, 0.1] },
  'no-crowd': { crowd: [0, 0] },
  'twelve-no-crowd': { families: [[12, 0.55, 0.85]], crowd: [0, 0] },
  none: { families: [], isUneven: true },
};

const SHAPES: ModelSimulateOptions[] = [
  { respondents: 6, items: 300 },
  { respondents: 40, items: 40 },
  { respondents: 20, items: 1000 },
  { respondents: 100, items: 1000, density: 0.1 },
];

const MODELS: ModelSimulateOptions[] = [
  {},
  { model: 'gcm1' },
  { model: 'gcm2d', abilityPrior: [6, 2] },
  { abilityPrior: [6, 2], difficultyPrior: [0.5, 0.5], biasPrior: [0.5, 0.5] },
  { multipleChoice: true, labels: 4 },
  { model: 'dawid-skene' },
  { model: 'dawid-skene', labels: 6 },
];

/** By Dawid-Skene, with a hidden answer for each family. */
function accuracyOf(data: Responses, families: readonly Group[], key: readonly number[]): number {
  const chances = new Tree(new Screen(data), families, CONFUSED_LABELS).answers();
  const labels = data.labels.length;
  const isRight = (label: number, item: number): boolean =>
    chances[item * labels + label] ===
    Math.max(...chances.subarray(item * labels, (item + 1) * labels));
  return key.filter(isRight).length / key.length;
}

function planted(dataSets: number, names: string[]): void {
  for (const name of names.length > 0 ? names : Object.keys(CASES)) {
    const outcomes = { exact: 0, part: 0, undecided: 0, nothing: 0, wrong: 0 };
    const accuracy = { ignored: 0, merged: 0, hidden: 0 };
    for (let seed = 1; seed <= dataSets; seed++) {
      const { data, key, families } = plantFamilies({ ...JUDGES, ...CASES[name] }, seed);
      const found = searchFamilies(data);
      const isWithin = (group: Group): boolean =>
        families.some((family) => group.every((member) => family.includes(member)));
      if (found.undecided) outcomes.undecided++;
      else if (found.families.length === 0) outcomes.nothing++;
      else if (found.families.join(';') === families.join(';')) outcomes.exact++;
      else outcomes[found.families.every(isWithin) ? 'part' : 'wrong']++;
      accuracy.ignored += accuracyOf(data, [], key);
      accuracy.merged += accuracyOf(
        mergeFamilies(
          data,
          weighMembers(data, families).map((weights, at) => ({
            members: families[at],
            weights,
            isDeclared: true,
          })),
        ),
        [],
        key,
      );
      accuracy.hidden += accuracyOf(data, families, key);
    }
    const counts = Object.entries(outcomes).map(([outcome, count]) => `${outcome} ${count}`);
    const percents = Object.entries(accuracy).map(
      ([way, sum]) => `${way} ${((100 * sum) / dataSets).toFixed(1)}%`,
    );
    console.log(`${name}: ${counts.join(', ')}; right with the family ${percents.join(', ')}`);
  }
}

async function falseAlarms(dataSets: number): Promise<void> {
  let alarms = 0;
  for (let seed = 0; seed < dataSets; seed++) {
    const options = {
      ...SHAPES[seed % SHAPES.length],
      ...MODELS[Math.floor(seed / SHAPES.length) % MODELS.length],
      seed,
    };
    const { families, undecided } = searchFamilies((await simulate(options)).responses);
    if (families.length === 0 && undecided === null) continue;
    alarms++;
    console.log(JSON.stringify({ options, families, undecided }));
  }
  console.log(`A family, or two groups undecided, in ${alarms} of ${dataSets} data sets.`);
}

async function time(files: string[]): Promise<void> {
  for (const file of files) {
    const data = await readResponses(file, { multipleChoice: true, duplicates: 'last' });
    const began = process.cpuUsage();
    const found = searchFamilies(data);
    console.log(
      `${file}: ${(process.cpuUsage(began).user / 1e6).toFixed(2)} s, ${JSON.stringify(found)}`,
    );
  }
}

const [study, ...words] = process.argv.slice(2);
if (study === 'planted') planted(Number(words.at(0) ?? 20), words.slice(1));
else if (study === 'null') await falseAlarms(Number(words.at(0) ?? 200));
else if (study === 'time') await time(words);
else throw new Error('Name a study: planted, null or time.');
