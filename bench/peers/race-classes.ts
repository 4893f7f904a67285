/**
 * Latent classes by em: our whole process against poLCA's fitting call, both with standard errors.
 * `node dist/bench/peers/race-classes.js --help`. Use a quiet machine.
 */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { printTable } from '../paper/table.js';
import { drawClasses, wideText } from '../support/classes.js';
import { runCondorcet } from '../support/command.js';
import { positiveNumber, wholeNumber } from '../support/flags.js';
import { repositoryPath, runProgram, timed } from '../support/processes.js';

const [ITEMS, CLASSES, STARTS, OUR_REPEATS] = [20, 4, 10, 3];

const { respondents, likeness, rscript } = program
  .option('--respondents <n>', 'how many', wholeNumber, 10_000)
  .option('--likeness <shape>', 'each chance is Beta with both shapes this', positiveNumber, 2)
  .option('--rscript <path>', 'an Rscript that has poLCA', 'Rscript')
  .parse()
  .opts<{ respondents: number; likeness: number; rscript: string }>();

const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
try {
  const file = join(folder, 'survey.csv');
  const design = { respondents, items: ITEMS, classes: CLASSES, likeness, seed: '1' };
  writeFileSync(file, wideText(drawClasses(design).data));
  const flags = { model: 'latent-class', method: 'em', classes: CLASSES, starts: STARTS, seed: 1 };
  const runs = [];
  for (let repeat = 0; repeat < OUR_REPEATS; repeat++)
    runs.push(await timed(() => runCondorcet(['fit', file], flags)));
  const { seconds, value } = runs.sort((first, second) => first.seconds - second.seconds)[1];
  const script = [repositoryPath('bench/peers/fit_classes.R'), file, `${CLASSES}`, `${STARTS}`];
  const [theirs, , reached] = (await runProgram(rscript, script)).trim().split(' ');
  printTable(
    `${respondents} × ${ITEMS}, ${CLASSES} classes, ${STARTS} starts`,
    ['Fit', 'Seconds', 'Times ours', 'Log-likelihood'],
    [
      ['condorcet, median', seconds.toFixed(2), '1', /Reached +(\S+)/.exec(value)?.[1] ?? ''],
      ['poLCA', theirs, (Number(theirs) / seconds).toFixed(1), reached],
    ],
  );
} finally {
  rmSync(folder, { recursive: true });
}
