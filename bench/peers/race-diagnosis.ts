/**
 * DINA by em on 60 items and 8 skills: our whole process against CDM's fitting call, both with standard
 * errors. `node dist/bench/peers/race-diagnosis.js --help`. Use a quiet machine.
 */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { randomStream } from '../../src/math/random.js';
import { printTable } from '../paper/table.js';
import { times } from '../stated/case.js';
import { diagnosisCase, randomNeeds } from '../stated/diagnosis.js';
import { runCondorcet } from '../support/command.js';
import { wholeNumber } from '../support/flags.js';
import { repositoryPath, runProgram, timed } from '../support/processes.js';

const [ITEMS, SKILLS, OUR_REPEATS] = [60, 8, 3];

const { respondents, rscript } = program
  .option('--respondents <n>', 'how many', wholeNumber, 5000)
  .option('--rscript <path>', 'an Rscript that has CDM', 'Rscript')
  .parse()
  .opts<{ respondents: number; rscript: string }>();

const random = randomStream('1', 'race');
const needs = randomNeeds(ITEMS, SKILLS, random);
const own = diagnosisCase('dina', needs);
const truth = own.drawState(own.questionnaire(respondents), random, true);

function tableOf(rows: string, columns: string, cells: readonly number[][]): string {
  const lines = cells.map((row, at) => `${rows}${at + 1},${row.join()}\n`);
  return `${rows},${cells[0].map((_, at) => `${columns}${at + 1}`).join()}\n${lines.join('')}`;
}

const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
try {
  const [file, qMatrix] = ['test.csv', 'q.csv'].map((name) => join(folder, name));
  const marks = times(respondents, (row) =>
    times(ITEMS, (item) => own.respond(truth, row, item, random)),
  );
  writeFileSync(file, tableOf('student', 'item', marks));
  writeFileSync(
    qMatrix,
    tableOf(
      'item',
      'skill',
      needs.map((row) => times(SKILLS, (skill) => Number(row.includes(skill)))),
    ),
  );
  const flags = { model: 'dina', method: 'em', 'q-matrix': qMatrix, seed: 1 };
  const runs = [];
  for (let repeat = 0; repeat < OUR_REPEATS; repeat++)
    runs.push(await timed(() => runCondorcet(['fit', file], flags)));
  const { seconds, value } = runs.sort((first, second) => first.seconds - second.seconds)[1];
  const script = [repositoryPath('bench/peers/fit_dina.R'), file, qMatrix];
  const [theirs, , reached] = (await runProgram(rscript, script)).trim().split(' ');
  printTable(
    `${respondents} × ${ITEMS}, ${SKILLS} skills`,
    ['Fit', 'Seconds', 'Times ours', 'Log-likelihood'],
    [
      ['condorcet, median', seconds.toFixed(2), '1', /Reached +(\S+)/.exec(value)?.[1] ?? ''],
      ['CDM', theirs, (Number(theirs) / seconds).toFixed(1), reached],
    ],
  );
} finally {
  rmSync(folder, { recursive: true });
}
