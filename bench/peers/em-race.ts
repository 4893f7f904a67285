/**
 * A 2PL by marginal maximum likelihood: our whole process, with standard errors, against the fitting calls of
 * TAM and mirt with their defaults. `node dist/bench/peers/em-race.js --help`. Use a quiet machine.
 */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { printTable } from '../paper/table.js';
import { runCondorcet } from '../support/command.js';
import { someOf, wholeNumber } from '../support/flags.js';
import { repositoryPath, runProgram, timed } from '../support/processes.js';

const PEERS = ['tam', 'mirt'] as const;
const OUR_REPEATS = 3;

const { respondents, items, peers, rscript } = program
  .option('--respondents <n>', 'how many', wholeNumber, 100_000)
  .option('--items <n>', 'how many', wholeNumber, 50)
  .option('--peers <names>', 'who runs', someOf(PEERS), [...PEERS])
  .option('--rscript <path>', 'an Rscript that has them', 'Rscript')
  .parse()
  .opts<{ respondents: number; items: number; peers: string[]; rscript: string }>();

function simulatedTable(): string {
  const random = randomStream('1', 'race');
  const test = Array.from({ length: items }, () => ({
    slope: Math.exp(0.3 * drawNormal(random)),
    difficulty: drawNormal(random),
  }));
  const rows = Array.from({ length: respondents }, (_, row) => {
    const ability = drawNormal(random);
    const marks = test.map((item) =>
      Number(random() < sigmoid(item.slope * (ability - item.difficulty))),
    );
    return `person${row + 1},${marks.join()}\n`;
  });
  return `id,${test.map((_, item) => `item${item + 1}`).join()}\n${rows.join('')}`;
}

const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
try {
  const file = join(folder, 'test.csv');
  writeFileSync(file, simulatedTable());
  const runs = [];
  for (let repeat = 0; repeat < OUR_REPEATS; repeat++)
    runs.push(
      await timed(() => runCondorcet(['fit', file], { model: '2pl', method: 'em', seed: 1 })),
    );
  const { seconds, value } = runs.sort((first, second) => first.seconds - second.seconds)[1];
  const ours = /Reached +(\S+)/.exec(value)?.[1] ?? '';
  const rows = [['condorcet, median', seconds.toFixed(2), '1', ours]];
  for (const peer of peers) {
    const script = repositoryPath('bench/peers/fit_2pl.R');
    const [theirs, reached] = (await runProgram(rscript, [script, file, peer])).trim().split(' ');
    rows.push([peer, theirs, (Number(theirs) / seconds).toFixed(1), reached]);
  }
  printTable(`${respondents} × ${items}`, ['Fit', 'Seconds', 'Times ours', 'Log-likelihood'], rows);
} finally {
  rmSync(folder, { recursive: true });
}
