/** Default fits of crowd logs beside another checkout: `node dist/bench/peers/sparse.js --help`. Use a quiet machine. */
import { join } from 'node:path';
import { program } from 'commander';
import type { FitResult } from '../../src/index.js';
import { Beside } from '../support/beside.js';
import { runCondorcet } from '../support/command.js';
import { someOf, wholeNumber } from '../support/flags.js';
import { timed } from '../support/processes.js';

const SETS = { product: {}, trec: {}, 'fact-eval': { missing: 2 } };
const NAMES = Object.keys(SETS) as (keyof typeof SETS)[];

const options = program
  .description(
    'Times whole default fits in this checkout and another, and compares their posteriors.',
  )
  .argument('<folder>', 'holds a folder for each set, with its label.csv')
  .requiredOption('--base <folder>', 'a built checkout')
  .option('--sets <names>', 'which to fit', someOf(NAMES), NAMES)
  .option('--repeats <n>', 'fits of each, with a seed apiece', wholeNumber, 1)
  .parse()
  .opts<{ base: string; sets: typeof NAMES; repeats: number }>();

const beside = new Beside(options.base);
for (const name of options.sets) {
  const words = ['fit', join(program.args[0], name, 'label.csv'), '--json', '--strict'];
  const fits = await beside.byTurns(options.repeats, (checkout, seed) =>
    timed(() => runCondorcet(words, { ...SETS[name], seed }, checkout)),
  );
  beside.note(`${name}: seconds`, fits, (fit) => fit.seconds);

  const [here, base] = fits.map(([{ value }]) => estimatesOf(JSON.parse(value) as FitResult));
  const scores = here.map(
    ({ mean, mcse }, at) => (mean - base[at].mean) / Math.hypot(mcse, base[at].mcse),
  );
  const typical = Math.sqrt(scores.reduce((sum, score) => sum + score ** 2, 0) / scores.length);
  const largest = scores.reduce((most, score) => Math.max(most, Math.abs(score)), 0);
  console.log(
    `${name}: ${scores.length} means differ by ${typical.toFixed(2)} Monte Carlo errors (root mean square), and at most ${largest.toFixed(1)}.`,
  );
}
beside.print();

function estimatesOf({
  baseRate,
  respondents,
  items,
}: FitResult): { mean: number; mcse: number }[] {
  return [
    baseRate,
    ...respondents.flatMap(({ ability, bias }) => [ability, bias]),
    ...items.map(({ difficulty }) => difficulty),
  ].flatMap((each) => (each?.mcse ? { mean: each.mean, mcse: each.mcse } : []));
}
