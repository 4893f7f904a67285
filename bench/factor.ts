/** How often factor analysis's intervals cover, and its verdict cries wolf: `node dist/bench/factor.js --help`. */
import { program } from 'commander';
import { percent } from '../src/data/figures.js';
import { fit, type FactorResult } from '../src/index.js';
import { drawNormal, randomStream } from '../src/math/random.js';
import { mean } from '../src/math/vectors.js';
import { printTable } from './paper/table.js';
import { wholeNumber } from './support/flags.js';

const { replicates, method } = program
  .option('--replicates <count>', 'data sets in each row', wholeNumber, 100)
  .option('--method <name>', 'em or mcmc', 'em')
  .parse()
  .opts<{ replicates: number; method: 'em' | 'mcmc' }>();

/** Two factors of five items each. The first is the stronger, so that their order is known. */
const LOADINGS = [0.85, 0.85, 0.8, -0.8, 0.8, 0.6, 0.6, 0.6, 0.5, 0.5];
const factorOf = (item: number): number => Math.floor(item / 5);
const Q_MATRIX = LOADINGS.map((_, item) => [1 - factorOf(item), factorOf(item)]);

const DESIGNS = [
  ['varimax', 300, 0, 0, { factors: 2 }],
  ['varimax, 60 respondents', 60, 0, 0, { factors: 2 }],
  ['oblimin, 20% missing', 300, 0.4, 0.2, { factors: 2, rotation: 'oblimin' }],
  ['confirmatory', 300, 0.4, 0, { qMatrix: Q_MATRIX }],
  ['a factor too few', 300, 0.4, 0, { factors: 1 }],
  ['a factor too many', 300, 0.4, 0, { factors: 3 }],
] as const;

const RUN =
  method === 'mcmc' ? ({ chains: 8, warmup: 150, engine: 'simd' } as const) : { starts: 4 };

function covers({ items }: FactorResult): number {
  const verdicts = items.flatMap(({ loadings }, item) =>
    loadings.flatMap(({ lower, upper }, at) => {
      const truth = at === factorOf(item) ? LOADINGS[item] : 0;
      return lower === 0 && upper === 0
        ? []
        : Number((lower ?? NaN) <= truth && truth <= (upper ?? NaN));
    }),
  );
  return mean(verdicts);
}

const rows: string[][] = [];
for (const [name, respondents, correlation, missing, options] of DESIGNS) {
  const results: FactorResult[] = [];
  for (let seed = 0; seed < replicates; seed++) {
    const random = randomStream(String(seed), name);
    const responses = Array.from({ length: respondents }, () => {
      const first = drawNormal(random);
      const scores = [
        first,
        correlation * first + Math.sqrt(1 - correlation ** 2) * drawNormal(random),
      ];
      return LOADINGS.map((own, item) =>
        random() < missing
          ? null
          : own * scores[factorOf(item)] + Math.sqrt(1 - own ** 2) * drawNormal(random),
      );
    });
    results.push(
      await fit(responses, { model: 'factor', method, seed, threads: 1, ...RUN, ...options }),
    );
  }
  const share = (holds: (result: FactorResult) => boolean | number): string =>
    percent(mean(results.map((result) => Number(holds(result)))));
  rows.push([
    name,
    results[0].factors.length === 2 ? share(covers) : '',
    share(({ fitIndices }) => (fitIndices?.pValue ?? NaN) < 0.05),
    share(({ parallelAnalysis }) => parallelAnalysis?.factors === 2),
    share(({ trust }) => trust.usable && trust.reasons.length > 0),
    share(({ trust }) => !trust.usable),
  ]);
}
const header = [
  'Fit',
  'Loadings covered',
  'χ² rejects',
  'Finds 2 factors',
  'Reservation',
  'Not usable',
];
printTable(`Of ${replicates} data sets each, by ${method}`, header, rows);
