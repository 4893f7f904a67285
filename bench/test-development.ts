/** How often a sound test is flagged, and a flaw is found: `node dist/bench/test-development.js --help`. */
import { program } from 'commander';
import { fit, type ItemResponseResult } from '../src/index.js';
import { printTable } from './paper/table.js';
import { wholeNumber } from './support/flags.js';
import { asChoices, simulateTest, type Design } from './support/flawed-tests.js';

type Case = Design & { readonly model?: string; readonly firstKey?: number };

const CASES: Record<string, Case> = {
  'sound 2pl, by key, in groups': { firstKey: 0, hasGroups: true },
  'sound rasch': { model: 'rasch', hasEqualSlopes: true },
  'sound 3pl': { model: '3pl', guessing: 0.2 },
  'sound graded, in groups': { model: 'graded', levels: 4, items: 8, hasGroups: true },
  'sound, 100 × 10': { respondents: 100, items: 10, firstKey: 0, hasGroups: true },
  'sound, 5,000 × 5': { respondents: 5000, items: 5 },
  'sound, 1,000 × 60, a fifth answered': { respondents: 1000, items: 60, density: 0.2 },
  'a wrong key': { firstKey: 1 },
  'a bent curve': { flaw: 'misfit' },
  'a reversed item': { flaw: 'reversed' },
  'a flat item': { flaw: 'flat' },
  'a dependent pair': { flaw: 'dependent' },
  'an item easier for a group': { flaw: 'dif', hasGroups: true },
  'a respondent who goes against the difficulties': { flaw: 'aberrant', items: 40 },
  'two abilities': { flaw: 'dimensions' },
  'unequal slopes, by rasch': { model: 'rasch' },
  noise: { flaw: 'noise' },
};

const { sets, only, method } = program
  .option('--sets <n>', 'of data, for each case', wholeNumber, 100)
  .option('--only <pattern>', 'the cases whose names match', '')
  .option('--method <name>', 'em or mcmc', 'em')
  .parse()
  .opts<{ sets: number; only: string; method: 'em' | 'mcmc' }>();

async function alarmsOf(
  { model = '2pl', firstKey, ...design }: Case,
  seed: number,
): Promise<Set<string>> {
  const marks = simulateTest(design, seed);
  const key = new Map(marks[0].map((_, item) => [item + 1, item === 0 ? (firstKey ?? 0) : 0]));
  const { items, respondents, test } = (await fit(
    firstKey === undefined ? marks : asChoices(marks, seed),
    {
      ...{ model, method, seed, threads: 1 },
      ...(method === 'mcmc' ? { chains: 4, warmup: 200, draws: 200 } : { starts: 1 }),
      ...(firstKey !== undefined && { key }),
      ...(design.hasGroups && { group: marks.map((_, respondent) => respondent % 2) }),
    },
  )) as unknown as ItemResponseResult;
  const flags: string[] = [...items, ...respondents].flatMap((unit) => unit.flags);
  if (test?.secondDimension) flags.push('second dimension');
  return new Set(test?.isInformative ? flags : ['no information']);
}

const rows: string[][] = [];
for (const [name, own] of Object.entries(CASES).filter(([each]) => new RegExp(only).test(each))) {
  const counts = new Map<string, number>();
  for (let seed = 1; seed <= sets; seed++)
    for (const alarm of await alarmsOf(own, seed)) counts.set(alarm, (counts.get(alarm) ?? 0) + 1);
  const sorted = [...counts].sort(([, first], [, second]) => second - first);
  rows.push([name, sorted.map(([alarm, count]) => `${alarm} ${count}`).join(', ')]);
}
printTable(`Of ${sets} data sets, those with any flag of a kind`, ['Test', 'Flags'], rows);
