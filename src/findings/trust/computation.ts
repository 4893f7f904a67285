/** Doubts that the method found the model's answer. */
import type { Run } from '../../sampling/run.js';
import type { ModelFit } from '../fit.js';
import { longerRun } from '../verdict.js';
import type { Doubt, Remedy } from './doubt.js';
import { modelOf } from './remedies.js';

const about = 'computation';
const BY_MCMC: Remedy = { advice: 'Fit again by MCMC.', options: modelOf };

export function doubtComputation({ result, chains }: ModelFit): Doubt[] {
  const { convergence, warnings } = result;
  const doubts = warnings.flatMap(({ code, message }): Doubt[] => {
    const doubt = { code, about, isDecisive: true, message } as const;
    if (code === 'not-converged')
      return [{ ...doubt, remedy: chains ? moreSweeps(chains.run) : BY_MCMC }];
    if (code === 'evidence-unreliable') return [{ ...doubt, remedy: BY_MCMC }];
    if (code !== 'published-sampler') return [];
    const remedy = { advice: 'Fit again without --sampler.', options: modelOf };
    return [{ ...doubt, message: 'The published sampler misses the posterior.', remedy }];
  });
  if (convergence?.converged && convergence.superchains === 1) {
    const message = 'The chains had one starting point, so they cannot rule out other answers.';
    const remedy = { advice: 'Fit again with the default chains.', options: modelOf };
    doubts.push({ code: 'one-start', about, isDecisive: false, message, remedy });
  }
  return doubts;
}

function moreSweeps(run: Run): Remedy {
  if (run.plan.shard) return { advice: 'Merge the shards, which may be enough together.' };
  if (run.stoppedBy === 'draws' || run.stoppedBy === 'time-limit')
    return { advice: 'Let the run choose its own length.', options: modelOf };
  return {
    advice: 'Run the chains for longer.',
    options: (asked) => ({ ...asked, shard: undefined, ...longerRun(run) }),
  };
}
