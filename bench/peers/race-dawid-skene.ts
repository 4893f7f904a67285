/**
 * Dawid-Skene by EM: our whole process against that of dawid_skene_numpy.py, each from the CSV to the
 * answers. `node dist/bench/peers/race-dawid-skene.js --help`. Use a quiet machine.
 */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { fit } from '../../src/index.js';
import { likeliest, median } from '../../src/math/vectors.js';
import { printTable } from '../paper/table.js';
import { runCondorcet } from '../support/command.js';
import { writeCrowdLog } from '../support/crowd-log.js';
import { someOf, wholeNumber } from '../support/flags.js';
import { repositoryPath, runProgram, timed } from '../support/processes.js';

const SETS = ['product', 'trec', 'fact-eval', 'crowd-log'] as const;
const OPTIONS = { model: 'dawid-skene', method: 'em', seed: 1 } as const;

const { sets, python, repeats } = program
  .argument('<data>', 'a folder with NAME/label.csv for each real set')
  .option('--sets <names>', 'which data', someOf(SETS), [...SETS])
  .option('--python <path>', 'a Python with NumPy and pandas', 'python3')
  .option('--repeats <n>', 'of each, by turns', wholeNumber, 3)
  .parse()
  .opts<{ sets: (typeof SETS)[number][]; python: string; repeats: number }>();

const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
const [log, truth, answers] = ['log', 'truth', 'answers'].map((name) =>
  join(folder, `${name}.csv`),
);

async function race(name: (typeof SETS)[number]): Promise<string[]> {
  if (name === 'crowd-log') writeCrowdLog(name, log, truth);
  const file = name === 'crowd-log' ? log : join(program.args[0], name, 'label.csv');
  const missing = name === 'fact-eval' ? ['2'] : [];
  const words = ['fit', file, ...missing.flatMap((label) => ['--missing', label])];
  const peer = [repositoryPath('bench/peers/dawid_skene_numpy.py'), file, answers, ...missing];
  const times: number[][] = [[], []];
  for (let repeat = 0; repeat < repeats; repeat++) {
    times[0].push((await timed(() => runCondorcet(words, OPTIONS))).seconds);
    times[1].push((await timed(() => runProgram(python, peer))).seconds);
  }
  const [ours, theirs] = times.map(median);

  // The peer keeps repeats and adjusts nothing, so it is held against the model's own probabilities of those.
  const { items, data, seconds } = await fit(file, { ...OPTIONS, missing, duplicates: 'all' });
  const byId = new Map(items.map(({ id, modelProbabilities }) => [id, modelProbabilities ?? {}]));
  const rows = readFileSync(answers, 'utf8').trim().split('\n').slice(1);
  let [alike, widest] = [0, 0];
  for (const [id, answer, probability] of rows.map((row) => row.split(','))) {
    const own = byId.get(id) ?? {};
    alike += Number(data.labels[likeliest(data.labels.map((label) => own[label]))] === answer);
    widest = Math.max(widest, Math.abs(own[answer] - Number(probability)));
  }
  const figures = [ours, seconds.sampling, theirs, theirs / ours].map((each) => each.toFixed(2));
  return [name, ...figures, `${alike} of ${rows.length}`, widest.toFixed(4)];
}

try {
  const rows = [];
  for (const name of sets) rows.push(await race(name));
  const titles = [
    'Ours, s',
    'Estimating, s',
    'NumPy, s',
    'Times ours',
    'Answers alike',
    'Widest gap',
  ];
  printTable('Dawid-Skene by EM', ['Data', ...titles], rows);
} finally {
  rmSync(folder, { recursive: true });
}
