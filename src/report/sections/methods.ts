/** A paragraph for a paper, of what this run really did. */
import { fixed } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import { drawCount } from '../../models/draws.js';
import { needsToGlide } from '../../models/extended/population.js';
import { GCM_VARIANTS } from '../../models/gcm/specification.js';
import { packageVersion } from '../../platform/assets.js';
import { paragraph, type Block } from '../document.js';
import type { Method } from '../../options/method.js';
import type { Convergence, FitResult } from '../../findings/result.js';
import type { Request } from '../../options/request.js';
import { assumptionsOf, priorList } from './model-text.js';
import { MODEL_CITATION, withReferences } from './references.js';
import type { Chains, Subject } from '../subject.js';
import {
  correlations,
  dataSize,
  isWarned,
  laterEigenvalue,
  missesPosterior,
  pValue,
  sentences,
} from './wording.js';

const SAMPLERS: Partial<Record<string, string>> = {
  adaptive:
    'Metropolis-within-Gibbs, with proposals on the logit scale that were tuned during warm-up and then frozen',
  uniform: 'Metropolis-within-Gibbs, with uniform proposals',
  published:
    'the algorithm as printed in Karabatsos and Batchelder (2003), whose step for the key targets the posterior only if every bias is 0.5',
};

const NO_UNCERTAINTY = 'This gives no standard errors, and no probabilities for the key.';

/** What each does, and what its figures are. */
const ESTIMATORS: Record<Exclude<Method, 'mcmc'>, readonly [string, string]> = {
  em: [
    'We found the posterior mode on the logit scale by an accelerated EM algorithm, summing out the key and any free difficulty of an item with few responses',
    'Intervals come from the curvature at the mode. Whatever was summed out is reported by its posterior, given the other estimates.',
  ],
  jml: ['We estimated the key and the parameters by joint maximum likelihood', NO_UNCERTAINTY],
  mcem: [
    'We maximised the marginal likelihood, penalised by the priors of the logits, over the items’ parameters by Monte Carlo EM',
    'The respondents’ estimates and the key’s probabilities are conditional on those estimates.',
  ],
  variational: [
    'We approximated the posterior by variational EM, with a factorised distribution',
    'Its intervals tend to be too narrow.',
  ],
  anneal: [
    'We found the joint mode of the key and the parameters on the logit scale, by simulated annealing',
    NO_UNCERTAINTY,
  ],
  smc: [
    'We sampled the posterior by sequential Monte Carlo, adding one respondent at a time',
    'We report posterior means with central 95% intervals.',
  ],
};

const ENDINGS: Partial<Record<Convergence['stoppedBy'], string>> = {
  converged: 'The run went on until it met its criteria of convergence.',
  'time-limit': 'A time limit ended the run.',
};

export function methodBlocks(subject: Subject): Block[] {
  const { result, settings, chains } = subject;
  const { method, convergence, engine, seed } = result;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[settings.specification.name];
  const { structure, priors, constraints } = assumptionsOf(subject);
  const text = sentences(
    `We analysed ${dataSize(result.data)} with the General Condorcet Model ${MODEL_CITATION}, in which a respondent either knows an item’s answer or guesses.`,
    `We estimated the answer key${freeDifficulty ? ', each item’s difficulty,' : ''} and each respondent’s ability${freeBias ? ' and guessing bias' : ''}.`,
    ...structure,
    priorList(priors) && `Priors were ${priorList(priors)}.`,
    ...constraints,
    convergence && chains && chainText(result, convergence, chains),
    method !== 'mcmc' && estimatorText(ESTIMATORS[method], result),
    checkText(result),
    `We used ${release(settings.request)} (engine ${engine.name}, seed ${seed}).`,
  );
  return [paragraph('This paragraph says what the run did, for a paper.'), ...withReferences(text)];
}

/** That which did the work, though a later one may be writing the report. */
export function release(request?: Request): string {
  return `condorcet ${request?.release ?? packageVersion()}`;
}

export function samplerText({ sampler, data, cultures, population }: FitResult): string {
  return sentences(
    `We sampled by ${SAMPLERS[sampler ?? ''] ?? 'Markov chain Monte Carlo'}.`,
    population &&
      needsToGlide(data.responses, (cultures?.length ?? 1) * data.items) &&
      'Each sweep began with a Hamiltonian Monte Carlo step of the continuous parameters, with the key summed out.',
  );
}

function chainText(result: FitResult, convergence: Convergence, { run }: Chains): string {
  const { chains, superchains, warmup, draws, thin, stoppedBy } = convergence;
  const { shard, cultures } = result;
  const hasAllDraws = run.sample.running === null;
  return sentences(
    samplerText(result),
    `We ran ${counted(chains, 'chain')} from ${counted(superchains, 'random starting point')}, discarded ${counted(warmup, 'warm-up sweep')} of each, and ${hasAllDraws ? 'kept' : 'took'} ${counted(draws, 'draw')} of each${thin > 1 ? `, ${grouped(thin)} sweeps apart` : ''}.`,
    cultures?.[0].group === null &&
      'The starts were scattered about a preliminary clustering of the respondents, and after each sweep the cultures were relabelled to match it.',
    shard && `These chains were shard ${shard.index} of ${shard.count} of a larger run.`,
    ENDINGS[stoppedBy],
    diagnosticText(convergence, hasAllDraws),
    convergence.converged && !missesPosterior(result)
      ? 'We report posterior means with central 95% intervals.'
      : 'We report the means and central 95% intervals of the draws.',
    missesPosterior(result) && 'They are not those of the posterior.',
    !hasAllDraws &&
      `The intervals come from the ${counted(drawCount(run.sample.blocks), 'draw')} of each chain that were kept.`,
  );
}

/** @param hasAllDraws Otherwise R-hat and ESS were accumulated, without ranks. */
function diagnosticText(convergence: Convergence, hasAllDraws: boolean): string {
  const { maxNestedRhat, maxRhat, minEssBulk, minEssTail, converged, modes, stuckChains } =
    convergence;
  const figures = [
    ['the largest nested R-hat (Margossian et al., 2025)', maxNestedRhat, 3],
    [
      hasAllDraws
        ? 'the largest rank-normalised split R-hat (Vehtari et al., 2021)'
        : 'the largest classical R-hat',
      maxRhat,
      3,
    ],
    [`the smallest ${hasAllDraws ? 'bulk' : 'batch-means'} effective sample size`, minEssBulk, 0],
    ['the smallest tail effective sample size', minEssTail, 0],
  ] as const;
  const stated = figures
    .filter(([, value]) => value !== null)
    .map(([what, value, digits]) => `${what} was ${fixed(value, digits)}`);
  return sentences(
    stated.length > 0 &&
      `Over all continuous parameters (with the deviance and the log posterior), ${listed(stated, 'and')}.`,
    !converged && 'The chains did not meet the criteria of convergence.',
    stuckChains.length > 0 &&
      `The estimates include ${counted(stuckChains.length, 'chain')} that stayed apart from the rest.`,
    modes.length > 1 &&
      `The chains lay in ${modes.length} modes, over which the estimates are averaged.`,
  );
}

function estimatorText([what, meaning]: readonly string[], result: FitResult): string {
  const { search, filter, method } = result;
  // The starts of mcem are chains that share one estimate.
  const starts = (count: number): string =>
    method === 'mcem'
      ? `with ${counted(count, 'chain')}`
      : `from ${counted(count, 'starting point')}`;
  const error = filter?.logEvidenceError ?? null;
  return sentences(
    `${what}${search ? `, ${starts(search.starts)}` : ''}${filter ? `, with ${counted(filter.particles, 'particle')}` : ''}.`,
    search?.converged === false && 'The search did not converge.',
    isWarned(result, 'time-limit') && 'A time limit came before every start had converged.',
    filter &&
      `The log marginal likelihood was ${fixed(filter.logEvidence, 2).replace('-', '−')}${error === null ? '' : ` (Monte Carlo standard error ${fixed(error, 2)})`}.`,
    isWarned(result, 'evidence-unreliable') && 'That estimate is rough, and may be too low.',
    meaning,
  );
}

function checkText(result: FitResult): string {
  const { checks, fit } = result;
  if (checks === null || fit.pValue === null) return '';
  const { draws, eigenvalueRatio } = checks;
  const ratio = eigenvalueRatio
    ? `, and ${pValue(eigenvalueRatio.pValue, draws)} for the ratio of the first eigenvalue of ${correlations(result)} to ${laterEigenvalue(result)}`
    : '';
  return `Posterior predictive checks (Gelman et al., 1996) on ${counted(draws, 'replicate')} gave ${pValue(fit.pValue, draws)} for the deviance${ratio}.`;
}
