/** Time and peak memory of whole `fit` processes on large data: `node dist/bench/large.js --help`. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { runCondorcet } from './support/command.js';
import { writeCrowdLog } from './support/crowd-log.js';
import { someOf } from './support/flags.js';
import { repositoryPath } from './support/processes.js';

const CASES = [
  '100000x100',
  '100000x30',
  '1000000x30',
  'crowd-log',
  'small-crowd-log',
  'fact-eval',
] as const;
type Case = (typeof CASES)[number];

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
    console.log(`== ${name}: ${readFileSync(peak, 'utf8')}\n${sections.join('\n')}`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}

/** Writes the case's data, and gives the arguments that read it. */
async function prepare(name: Case): Promise<string[] | null> {
  if (name === 'fact-eval') return options.factEval ? [options.factEval, '--missing', '2'] : null;
  if (name === 'crowd-log' || name === 'small-crowd-log') writeCrowdLog(name, data, truth);
  else {
    const [respondents, items] = name.split('x');
    await runCondorcet(['simulate', '--force'], { respondents, items, out: data, truth, seed: 1 });
  }
  return [data, '--truth', truth];
}
