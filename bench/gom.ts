/** The grade of membership model by variational EM and by MCMC, with their defaults: `node dist/bench/gom.js --help`. */
import { program } from 'commander';
import { fit, type ClassResult } from '../src/index.js';
import { bestAssignment } from '../src/math/assignment.js';
import { mean } from '../src/math/vectors.js';
import { printTable } from './paper/table.js';
import { drawClasses } from './support/classes.js';
import { withCpuSeconds } from './support/cpu-time.js';
import { someOf } from './support/flags.js';

const DESIGNS = {
  two: { respondents: 300, items: 20, classes: 2, concentration: 0.5, likeness: 0.5 },
  three: { respondents: 300, items: 24, classes: 3, concentration: 0.5, likeness: 0.5 },
  pure: { respondents: 300, items: 16, classes: 3, concentration: 0.15, likeness: 0.5 },
  labels: { respondents: 300, items: 16, classes: 3, concentration: 0.5, likeness: 0.5, labels: 4 },
  large: { respondents: 1000, items: 40, classes: 3, concentration: 0.5, likeness: 0.5 },
};
const NAMES = Object.keys(DESIGNS) as (keyof typeof DESIGNS)[];

const { designs } = program
  .option('--designs <names>', 'which to run', someOf(NAMES), NAMES.slice(0, 4))
  .parse()
  .opts<{ designs: typeof NAMES }>();

/** The mean gap between two sets of profiles, under the naming that brings them nearest. */
function distance(first: readonly number[][], second: readonly number[][]): string {
  const nearness = first.map((own) =>
    second.map((other) => -mean(own.map((chance, at) => Math.abs(chance - other[at])))),
  );
  return (-mean(bestAssignment(nearness).map((other, own) => nearness[own][other]))).toFixed(3);
}

const rows: string[][] = [];
for (const name of designs) {
  const { respondents, items, classes } = DESIGNS[name];
  const { data, profiles } = drawClasses({ ...DESIGNS[name], seed: '1' });
  const fitBy = async (
    method: 'mcmc' | 'variational',
  ): Promise<{ chances: number[][]; seconds: number; isConverged?: boolean }> => {
    const options = { model: 'gom', classes, method, seed: 1, checks: false };
    const [result, seconds] = await withCpuSeconds(() => fit(data, options));
    const chances = (result as unknown as ClassResult).classes.map((own) =>
      own.items.flatMap(({ probabilities }) =>
        Object.values(probabilities).map((each) => each.mean),
      ),
    );
    return { chances, seconds, isConverged: result.convergence?.converged };
  };
  const [quick, sampled] = [await fitBy('variational'), await fitBy('mcmc')];
  const truth = profiles.map((own) => own.flat());
  rows.push([
    `${name}: ${respondents} × ${items}`,
    distance(quick.chances, sampled.chances),
    ...[quick, sampled].map(({ chances }) => distance(chances, truth)),
    ...[quick, sampled].map(({ seconds }) => seconds.toFixed(2)),
    (sampled.seconds / quick.seconds).toFixed(0),
    sampled.isConverged ? 'yes' : 'NO',
  ]);
}
const header = [
  'Data',
  'Gap',
  'Variational’s error',
  'MCMC’s error',
  'CPU s',
  'MCMC’s CPU s',
  'Ratio',
  'Converged',
];
printTable('Variational profiles beside those of MCMC', header, rows);
