/**
 * Scores default fits against true answers: `node dist/bench/accuracy.js FOLDER [NAME...]`.
 * Each data set is a folder in FOLDER with `label.csv` and `truth.csv`. Default: all of them.
 */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { percentage } from '../src/findings/wording/phrases.js';
import { fit, InputError, type FitResult } from '../src/index.js';

const folder = process.argv.at(2);
if (folder === undefined) {
  console.error('Usage: node dist/bench/accuracy.js FOLDER [NAME...]');
  process.exit(2);
}
const named = process.argv.slice(3);
const names =
  named.length > 0
    ? named
    : readdirSync(folder).filter((name) => existsSync(join(folder, name, 'truth.csv')));

function report({ score, convergence, seconds }: FitResult): void {
  if (score === null) throw new Error('The fit was not scored.');
  console.table([
    {
      items: score.items,
      accuracy: percentage(score.accuracy),
      majority: percentage(score.majority.accuracy),
      ties: score.majority.ties,
      brier: score.brier.toFixed(3),
      converged: convergence?.converged,
      seconds: seconds.total.toFixed(1),
    },
  ]);
  console.table(
    score.calibration.map(({ from, to, items, correct, meanProbability, accuracy }) => ({
      probability: `${from} to ${to}`,
      items,
      correct,
      expected: percentage(meanProbability),
      right: percentage(accuracy),
    })),
  );
}

for (const name of names) {
  console.log(name);
  const [labels, truth] = ['label.csv', 'truth.csv'].map((file) => join(folder, name, file));
  try {
    report(await fit(labels, { truth, seed: 1, checks: false }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(`Not scored: ${error.message}`);
    process.exitCode = 2;
  }
}
