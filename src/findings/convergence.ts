import { variableNamed, type Model } from '../models/model.js';
import type { Run } from '../sampling/run.js';
import { chainNumber } from '../sampling/sampler.js';
import type { Convergence, Figure } from './result.js';
import { figure } from './estimates.js';
import { describeModes } from './mode-differences.js';
import { verdictOf } from './verdict.js';

export function describeConvergence(model: Model, run: Run): Convergence {
  const { plan, sample, assessment } = run;
  const { summaries, census } = assessment;
  // A lag is undefined for a constant, which is harmless, or because it never came.
  const neverDecays = summaries.decayLag.some(
    (lag, scalar) => Number.isNaN(lag) && summaries.sd[scalar] > 0,
  );
  const decayLag = neverDecays ? null : extreme(summaries.decayLag, Math.max);
  return {
    converged: assessment.problem === null,
    verdict: verdictOf(run),
    stoppedBy: run.stoppedBy,
    chains: plan.chains,
    superchains: plan.chains / plan.superchainSize,
    warmup: run.warmup,
    draws: sample.draws,
    thin: sample.thin,
    maxRhat: extreme(summaries.rhat, Math.max),
    maxNestedRhat: extreme(summaries.nestedRhat, Math.max),
    minEssBulk: extreme(summaries.essBulk, Math.min),
    minEssTail: extreme(summaries.essTail, Math.min),
    decaySweeps: decayLag === null ? null : decayLag * sample.thin,
    acceptance: acceptanceRates(model, run),
    modes: describeModes(model, assessment),
    stuckChains: census.stuck.map((chain) => chainNumber(plan, chain)),
    chainTable: tabulateChains(model, run),
  };
}

/** Passes over the scalars for which the figure is undefined. */
function extreme(values: Float64Array, pick: (first: number, second: number) => number): Figure {
  let best = NaN;
  for (let at = 0; at < values.length; at++)
    if (!Number.isNaN(values[at])) best = Number.isNaN(best) ? values[at] : pick(best, values[at]);
  return figure(best);
}

function acceptanceRates(model: Model, { sample }: Run): Record<string, Figure> {
  const accepted = sample.acceptedPerSweep();
  return Object.fromEntries(
    sample.moves.map((move, index) => [
      move,
      figure(accepted[index] / model.proposalsPerSweep[move]),
    ]),
  );
}

function tabulateChains(model: Model, { plan, assessment }: Run): Convergence['chainTable'] {
  const row = variableNamed(model.reals, 'logPosterior').offset * plan.chains;
  return assessment.census.modes
    .flatMap((chains, mode) =>
      chains.map((chain) => ({
        chain: chainNumber(plan, chain),
        superchain: Math.ceil(chainNumber(plan, chain) / plan.superchainSize),
        mode: mode + 1,
        meanLogPosterior: figure(assessment.reals.means[row + chain]),
      })),
    )
    .sort((first, second) => first.chain - second.chain);
}
