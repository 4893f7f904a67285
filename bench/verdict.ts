/**
 * How often a default fit to data from the model converges with no warning, and is then called usable.
 *
 *   node dist/bench/verdict.js [FITS] [CHAINS]
 */
import { fit } from '../src/commands/fit.js';
import { randomStream } from '../src/math/random.js';
import { DEFAULT_PRIORS } from '../src/models/gcm/specification.js';
import { drawResponses, drawState } from './oracle/gcm.js';

const SIZES = [
  [10, 20],
  [20, 30],
  [40, 40],
  [100, 30],
  [200, 50],
] as const;

const fits = Number(process.argv.at(2) ?? 100);
const chains = process.argv.length > 3 ? Number(process.argv[3]) : undefined;

let [clean, converged, usable] = [0, 0, 0];
for (let index = 0; index < fits; index++) {
  const [respondents, items] = SIZES[index % SIZES.length];
  const random = randomStream(String(index), 'simulation');
  // Every other data set draws its base rate from the prior too, so some keys are nearly constant.
  const fixedBaseRate = index % 2 === 0 ? 0.5 : null;
  const truth = drawState(
    { name: 'gcm3', priors: DEFAULT_PRIORS, fixedBaseRate },
    respondents,
    items,
    random,
  );
  const { convergence, warnings, trust } = await fit(drawResponses(truth, 1, random), {
    seed: index,
    chains,
    threads: 1,
  });
  if (convergence === null) throw new Error('An MCMC fit must report on its convergence.');

  const sweeps = convergence.warmup + convergence.draws * convergence.thin;
  if (convergence.converged && warnings.length === 0) clean++;
  converged += Number(convergence.converged);
  usable += Number(trust.usable);
  console.log(
    `${index}: ${respondents} × ${items}, ${sweeps} sweeps`,
    ...[...warnings, ...trust.reasons].map(({ message }) => `\n  ${message}`),
  );
}
console.log(`${clean} of ${fits} converged with no warning.`);
console.log(`${usable} of the ${converged} that converged are usable.`);
