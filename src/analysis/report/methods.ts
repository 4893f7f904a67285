/** A paragraph for a paper, of what this run really did. */
import { fixed } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import { packageVersion } from '../../platform/assets.js';
import { paragraph, type Block } from '../../report/document.js';
import type { Method } from '../options/method.js';
import type { Convergence, FitResult } from '../result.js';
import { modelText, priorText } from './model-text.js';
import { withReferences } from './references.js';
import type { Subject } from './subject.js';
import { laterEigenvalue, pValue, sentences } from './wording.js';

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
    'Intervals come from the curvature at the mode, and the key’s probabilities are conditional on the estimates.',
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

export function methodBlocks(subject: Subject): Block[] {
  const { result } = subject;
  const { method, convergence, engine, seed } = result;
  const text = sentences(
    modelText(subject),
    priorText(subject),
    convergence && samplingText(result, convergence),
    convergence && diagnosticText(convergence, subject.chains?.run.sample.running === null),
    method !== 'mcmc' && estimatorText(ESTIMATORS[method], result),
    checkText(result),
    `We used condorcet ${packageVersion()} (engine ${engine.name}, seed ${seed}).`,
  );
  return [paragraph('This paragraph says what the run did, for a paper.'), ...withReferences(text)];
}

function samplingText({ sampler }: FitResult, convergence: Convergence): string {
  const { chains, superchains, warmup, draws, thin, stoppedBy } = convergence;
  return sentences(
    `We sampled by ${SAMPLERS[sampler ?? ''] ?? 'Markov chain Monte Carlo'}.`,
    `We ran ${counted(chains, 'chain')} from ${counted(superchains, 'random starting point')}, discarded ${counted(warmup, 'warm-up sweep')} of each, and kept ${counted(draws, 'draw')} of each${thin > 1 ? `, ${grouped(thin)} sweeps apart` : ''}.`,
    stoppedBy === 'converged' && 'The run went on until it met its criteria of convergence.',
  );
}

/** @param hasAllDraws Otherwise R-hat and ESS were accumulated, without ranks. */
function diagnosticText(convergence: Convergence, hasAllDraws: boolean): string {
  const { maxNestedRhat, maxRhat, minEssBulk, minEssTail, converged, modes } = convergence;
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
    stated.length > 0 && `Over all continuous parameters, ${listed(stated, 'and')}.`,
    !converged && 'The chains did not converge.',
    modes.length > 1 && `They found ${modes.length} modes, over which the estimates are averaged.`,
    'We report posterior means with central 95% intervals.',
  );
}

function estimatorText([what, meaning]: readonly string[], { search, filter }: FitResult): string {
  const error = filter?.logEvidenceError ?? null;
  return sentences(
    `${what}${search ? `, from ${counted(search.starts, 'starting point')}` : ''}${filter ? `, with ${counted(filter.particles, 'particle')}` : ''}.`,
    search?.converged === false && 'The search did not converge.',
    filter &&
      `The log marginal likelihood was ${fixed(filter.logEvidence, 2).replace('-', '−')}${error === null ? '' : ` (Monte Carlo standard error ${fixed(error, 2)})`}.`,
    meaning,
  );
}

function checkText(result: FitResult): string {
  const { checks, fit } = result;
  if (checks === null || fit.pValue === null) return '';
  const { draws, eigenvalueRatio } = checks;
  const ratio = eigenvalueRatio
    ? `, and ${pValue(eigenvalueRatio.pValue, draws)} for the ratio of the first eigenvalue of the respondents’ correlations to ${laterEigenvalue(result)}`
    : '';
  return `Posterior predictive checks (Gelman et al., 1996) on ${counted(draws, 'replicate')} gave ${pValue(fit.pValue, draws)} for the deviance${ratio}.`;
}
