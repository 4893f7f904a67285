/** Whether the chains converged, in one plain sentence. `trust` says whether the estimates can be used. */
import { counted } from '../data/phrases.js';
import type { Problem } from '../diagnostics/assess.js';
import { fewReals, type Model } from '../models/model.js';
import { drawCount } from '../models/draws.js';
import { flagsOf } from '../options/command.js';
import type { Warning } from '../platform/errors.js';
import type { Run } from '../sampling/run.js';
import { chainNumber } from '../sampling/sampler.js';
import { remedyForModes } from './advice.js';

/** A suggested run is this much longer than the estimated need, and at least twice as long. */
const MARGIN = 1.5;
const MOST_NAMED_CHAINS = 5;

export function verdictOf(run: Run): string {
  const { problem } = run.assessment;
  if (problem !== null) return `Not converged: ${causeOf(run, problem)}; ${remedyFor(run)}.`;
  const { chains, superchainSize } = run.plan;
  if (chains === superchainSize) {
    return 'Converged as far as one starting point can show: the Monte Carlo error is small, but run more chains or superchains to rule out other answers.';
  }
  return `Converged: ${chains} chains from ${chains / superchainSize} starting points agree, and the Monte Carlo error is small.`;
}

function causeOf(run: Run, problem: Problem): string {
  const { assessment, sample } = run;
  const { census, effectiveDraws, requiredDraws } = assessment;
  switch (problem) {
    case 'short':
      return `${counted(sample.draws, 'draw')} of each chain cannot show whether the chains agree`;
    case 'frozen':
      return `${nameChains(run, census.frozen)} never moved`;
    case 'modes':
      return `the chains ${assessment.isSettled ? 'settled on' : 'are still moving, now at'} ${census.mainModes} different answers`;
    case 'stuck':
      return `${nameChains(run, census.stuck)} stayed apart from the other ${sample.chains - census.stuck.length}`;
    case 'disagreement':
      return 'chains from different starting points still disagree';
    case 'imprecise':
      return `the slowest parameter has ${Math.floor(effectiveDraws)} effective draws and needs ${requiredDraws}`;
  }
}

function remedyFor(run: Run): string {
  if (run.stoppedBy === 'modes') return 'more sweeps will not help';
  if (run.stoppedBy === 'time-limit') return 'run again with a longer --time-limit';
  if (run.plan.shard) return 'merge the shards, which may be enough together';
  return run.stoppedBy === 'draws'
    ? 'leave out --draws to run until they converge'
    : `run again with ${flagsOf(longerRun(run))}`;
}

export function longerRun({
  assessment,
  sample,
  warmup,
}: Run): Record<'warmup' | 'draws' | 'thin', number> {
  const isMeaningful = assessment.problem === 'imprecise' && assessment.effectiveDraws > 0;
  const growth = Math.max(
    2,
    isMeaningful ? (MARGIN * assessment.requiredDraws) / assessment.effectiveDraws : 4,
  );
  return {
    warmup: Math.max(warmup, sample.sweeps),
    draws: sample.draws,
    thin: Math.ceil(growth * sample.thin),
  };
}

function nameChains({ plan }: Run, chains: readonly number[]): string {
  const named = chains
    .slice(0, MOST_NAMED_CHAINS)
    .map((chain) => chainNumber(plan, chain))
    .join(', ');
  const more =
    chains.length > MOST_NAMED_CHAINS ? ` and ${chains.length - MOST_NAMED_CHAINS} more` : '';
  return `${chains.length === 1 ? 'chain' : 'chains'} ${named}${more}`;
}

/** The parameters whose draws were all kept, where those of the rest were not; or `null`. */
export function keptWhole(model: Model, { running, few }: Run['sample']): string | null {
  if (!running || !few) return null;
  const side = fewReals(model).find(({ over }) => over !== null)?.over;
  return side ? `the ${side}' and the global parameters` : 'the global parameters';
}

export function convergenceWarnings(model: Model, run: Run, areModesApart: boolean): Warning[] {
  const { problem, census } = run.assessment;
  const warnings: Warning[] =
    problem === null ? [] : [{ code: 'not-converged', message: verdictOf(run) }];
  if (run.warmup < run.plan.warmup) {
    warnings.push({
      code: 'warmup-cut',
      message: `--time-limit cut warm-up to ${run.warmup} of ${run.plan.warmup} sweeps, so the seed will not repeat this run.`,
    });
  }
  if (run.sample.running) {
    const few = keptWhole(model, run.sample);
    warnings.push({
      code: 'draws-not-kept',
      message:
        `The ${run.sample.draws} draws of each chain do not fit in --memory. Means, spreads, R-hat and ESS were accumulated from ` +
        `all of them, without ranks; intervals come from the ${drawCount(run.sample.blocks)} of each chain that were kept.` +
        (few ? ` But ${few} have every figure from every draw.` : ''),
    });
  }
  if (census.modes.length > 1) {
    const sizes = census.modes.map((mode) => mode.length).join(', ');
    warnings.push({
      code: 'multiple-modes',
      message:
        `The chains found ${census.modes.length} modes (chains in each: ${sizes}). ${areModesApart ? 'The estimates are those of one mode' : 'Every estimate is an average over them'}, ` +
        `and a share of chains is not a posterior probability. If the modes are camps of respondents, ${remedyForModes(model)}.`,
    });
  }
  if (census.stuck.length > 0) {
    warnings.push({
      code: 'stuck-chains',
      message: `Stuck${areModesApart ? '' : ', and still part of every estimate'}: ${nameChains(run, census.stuck)}.`,
    });
  }
  return warnings;
}
