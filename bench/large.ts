/** Time and peak memory of whole `fit` processes on large data: `node dist/bench/large.js --help`. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { specify } from '../src/options/model.js';
import { YES } from '../src/data/responses.js';
import { randomStream } from '../src/math/random.js';
import { drawState, responseProbability } from './oracle/gcm.js';
import { runCondorcet } from './support/command.js';
import { someOf } from './support/flags.js';
import { repositoryPath } from './support/processes.js';

const CASES = ['100000x100', '1000000x30', 'crowd-log', 'small-crowd-log', 'fact-eval'] as const;
type Case = (typeof CASES)[number];

/** The second has a tenth of the responses. */
const CROWDS = {
  'crowd-log': { workers: 2000, items: 500_000 },
  'small-crowd-log': { workers: 200, items: 50_000 },
};
const RESPONSES_PER_ITEM = 4;

const options = program
  .description('Fits large data, and prints the end of each summary with the peak memory.')
  .argument('[flags...]', 'for fit, after --')
  .option('--cases <names>', 'which data', someOf(CASES), [...CASES])
  .option(
    '--fact-eval <file>',
    'the label.csv of CrowdScale 2013; without it, that case is left out',
  )
  .parse()
  .opts<{ cases: Case[]; factEval?: string }>();

const scratch = mkdtempSync(join(tmpdir(), 'condorcet-large-'));
const [data, truth, peak] = ['data.csv', 'truth.csv', 'peak'].map((name) => join(scratch, name));
try {
  for (const name of options.cases) {
    const input = await prepare(name);
    if (input === null) continue;
    const command = [
      repositoryPath('dist/src/cli/main.js'),
      'fit',
      ...input,
      '--seed',
      '1',
      '--quiet',
      ...program.args,
    ];
    const summary = execFileSync(
      process.execPath,
      ['--import', repositoryPath('dist/bench/support/report-peak.js'), ...command],
      {
        encoding: 'utf8',
        env: { ...process.env, PEAK_FILE: peak },
      },
    );
    const sections = summary
      .split(/\n(?=\S)/)
      .filter((section) => /^(Against the true|Can these)/.test(section));
    console.log(`== ${name}: peak ${readFileSync(peak, 'utf8')} MB\n${sections.join('\n')}`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}

/** Writes the case's data, and gives the arguments that read it. */
async function prepare(name: Case): Promise<string[] | null> {
  if (name === 'fact-eval') return options.factEval ? [options.factEval, '--missing', '2'] : null;
  if (name === 'crowd-log' || name === 'small-crowd-log') writeCrowdLog(CROWDS[name]);
  else {
    const [respondents, items] = name.split('x');
    await runCondorcet(['simulate', '--force'], { respondents, items, out: data, truth, seed: 1 });
  }
  return [data, '--truth', truth];
}

/** Worker `w`'s share falls as 1 / w, so the busiest 45 of 2,000 give half of the responses. */
function writeCrowdLog({ workers: count, items }: { workers: number; items: number }): void {
  const random = randomStream('1', 'crowd log');
  const state = drawState(specify({ baseRate: 0.5 }), count, items, random);
  const lines = ['item,worker,label'];
  for (let item = 0; item < items; item++) {
    const workers = new Set<number>();
    while (workers.size < RESPONSES_PER_ITEM) workers.add(Math.floor((count + 1) ** random()) - 1);
    for (const worker of workers) {
      lines.push(
        `${item},${worker},${Number(random() < responseProbability(state, worker, item, YES, state.key[item]))}`,
      );
    }
  }
  writeFileSync(data, lines.join('\n'));
  writeFileSync(
    truth,
    ['item,answer', ...Array.from(state.key, (key, item) => `${item},${key}`)].join('\n'),
  );
}
