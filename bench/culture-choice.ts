/**
 * How often `compare --cultures 1,2,3` finds the number that made 40 × 40 data from `gcm3`, with short
 * fits: `node dist/bench/culture-choice.js [DATA_SETS] [TRUE_NUMBER...]`.
 */
import { compare, simulate, type CompareResult } from '../src/index.js';

const RUN = { chains: 8, warmup: 120, draws: 125, threads: 1, checks: false };

const [dataSets = 10, ...numbers] = process.argv.slice(2).map(Number);

for (const cultures of numbers.length > 0 ? numbers : [1, 2]) {
  const tally = { right: 0, lowestLooIsRight: 0, doubted: 0 };
  for (let seed = 1; seed <= dataSets; seed++) {
    const { responses } = await simulate({ respondents: 40, items: 40, cultures, seed });
    const { choice, models } = (await compare(responses, {
      ...RUN,
      cultures: [1, 2, 3],
      seed,
    })) as CompareResult;
    const byLoo = models.toSorted((first, second) => first.loo.value - second.loo.value);
    tally.right += Number(choice.cultures === cultures);
    tally.lowestLooIsRight += Number(byLoo[0].cultures === cultures);
    tally.doubted += Number(!choice.reliable);
    const gaps = models.map(
      ({ cultures, loo }) =>
        `${cultures}: ${loo.difference.toFixed(1)} ± ${loo.differenceSe?.toFixed(1) ?? ''}`,
    );
    console.error(`Seed ${seed}, the chosen first. ${gaps.join(', ')}`);
  }
  console.log(`From ${cultures}, in ${dataSets} data sets:`, tally);
}
