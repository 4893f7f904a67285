/** What each method other than MCMC does, and what it found on its way. */
import { fixed } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import type { Filter, Search } from '../../estimators/estimator.js';
import type { EstimatorName } from '../../estimators/registry.js';
import { hasKey, type ModelResult } from '../result.js';
import type { Finding } from './finding.js';
import { sentences } from './phrases.js';

interface Words {
  /** It follows "We found". */
  readonly finds: string;
  readonly meaning: string;
}

const FITTED_TO_ONE_KEY =
  'It gives no standard errors. Its estimates are fitted to one key, and are too sure of it, so the answers and their probabilities are those of --method em, unless --calibrate is off.';

const ESTIMATORS: Record<EstimatorName, Words> = {
  em: {
    finds:
      'the posterior mode on the logit scale by an accelerated EM algorithm, summing out the key and any free difficulty of an item with few responses',
    meaning:
      'Intervals come from the curvature at the mode. Whatever was summed out is reported by its posterior given the other estimates, so the key’s probabilities tend to be too sure.',
  },
  jml: {
    finds: 'the key and the parameters by joint maximum likelihood',
    meaning: FITTED_TO_ONE_KEY,
  },
  mcem: {
    finds:
      'the items’ parameters that maximise the marginal likelihood, penalised by the priors of the logits, by Monte Carlo EM',
    meaning:
      'The respondents’ estimates and the key’s probabilities are conditional on those of the items, so they tend to be too sure.',
  },
  variational: {
    finds: 'a factorised approximation to the posterior by variational EM',
    meaning: 'Intervals come from the curvature of its bound, which lies under the log evidence.',
  },
  anneal: {
    finds: 'the joint mode of the key and the parameters on the logit scale by simulated annealing',
    meaning: FITTED_TO_ONE_KEY,
  },
  cml: {
    finds:
      'the difficulties by conditional maximum likelihood, given each respondent’s sum score, and then the abilities’ normal distribution given those',
    meaning:
      'The difficulties sum to 0, and their standard errors come from the observed information. Respondents are reported by their posterior given the other estimates.',
  },
  cluster: {
    finds:
      'each respondent’s skills by k-means clustering of their shares right on each skill’s items (Ayers et al., 2008)',
    meaning:
      'It fits no model, so it has no slips, guesses or intervals, and a mastery of 0 or 1 says nothing of how sure it is.',
  },
  smc: {
    finds: 'the posterior by sequential Monte Carlo, adding one respondent at a time',
    meaning: 'Estimates are posterior means with central 95% intervals.',
  },
};

const WITHOUT_KEY: Partial<typeof ESTIMATORS> = {
  em: {
    finds:
      'the maximum of the marginal likelihood by an accelerated EM algorithm, summing out each respondent’s variables',
    meaning:
      'Standard errors come from the observed information. Respondents are reported by their posterior given the other estimates.',
  },
  jml: {
    finds: 'the respondents’ and the items’ parameters by joint maximum likelihood',
    meaning: 'It gives no standard errors.',
  },
  mcem: {
    finds: 'the maximum of the marginal likelihood by Monte Carlo EM',
    meaning:
      'The items have no standard errors. Respondents are reported by their posterior given the items’ estimates.',
  },
  variational: {
    finds:
      'the profiles by variational EM, and then refines the best optimum by EM over a lattice of memberships, since the bound alone biases them',
    meaning: 'It gives no standard errors. Its bound is no likelihood, so there is no AIC or BIC.',
  },
  anneal: {
    finds: 'the joint posterior mode by simulated annealing',
    meaning: 'It gives no standard errors.',
  },
};

const OVER_PATTERNS: Words = {
  finds:
    'the maximum of the marginal likelihood by an accelerated EM algorithm, summing over the patterns of skills',
  meaning:
    'Standard errors come from the outer products of the respondents’ scores. Mastery is the posterior given the other estimates.',
};

export function wordsFor(method: EstimatorName, result: ModelResult): Words {
  if (method === 'em' && 'skills' in result) return OVER_PATTERNS;
  return (hasKey(result) ? undefined : WITHOUT_KEY[method]) ?? ESTIMATORS[method];
}

/** The starts of `mcem` are chains that share one estimate, so they cannot end at several optima. */
export function sharesEstimate({ method }: ModelResult): boolean {
  return method === 'mcem';
}

export function logEvidenceOf({ logEvidence, logEvidenceError: error }: Filter): string {
  return `${fixed(logEvidence, 2)}${error === null ? '' : ` (Monte Carlo standard error ${fixed(error, 2)})`}`;
}

export function searchFindings(result: ModelResult): Finding[] {
  if (result.search === null) return [];
  const { converged, iterations } = result.search;
  const detail = sentences(
    `It ${converged ? 'converged' : 'was stopped'} after ${counted(iterations, 'iteration')}.`,
    describeStarts(result, result.search),
  );
  const answer = converged ? 'Yes.' : 'No.';
  return [{ question: 'Did the search converge?', answer, detail, isConcern: !converged }];
}

function describeStarts(result: ModelResult, { starts, optima }: Search): string {
  const found = optima.at(0)?.starts ?? starts;
  if (sharesEstimate(result))
    return `Its ${counted(starts, 'chain')} shared one estimate, and ${grouped(found)} of them gave the key.`;
  if (result.method === 'cml') return 'The conditional likelihood has no other maximum.';
  if (starts === 1) return 'There was one start, so a better optimum may be unseen.';
  if (optima.length <= 1) return `All ${grouped(starts)} starts ended at one optimum.`;
  return `The ${grouped(starts)} starts ended at ${grouped(optima.length)} different optima, ${grouped(found)} of them at the one that is reported${found === 1 ? ', so try more --starts' : ''}.`;
}
