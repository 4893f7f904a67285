/** Ranks fits of the particle filter by their marginal likelihood. */
import { listed } from '../../data/phrases.js';
import type { Filter } from '../../estimators/estimator.js';
import { normalize } from '../../math/special.js';
import { figure } from '../estimates.js';
import type { Figure, ModelResult } from '../result.js';
import type { Counts } from './names.js';
import type { CompareResult, ModelChoice } from './result.js';
import { mergeWarnings } from './warnings.js';

/** What `compare` returns for `smc`. These names are a promise. */
export interface EvidenceComparison extends Omit<CompareResult, 'method' | 'choice' | 'models'> {
  method: 'smc';
  choice: Omit<ModelChoice, 'criterion' | keyof Counts> & { criterion: 'evidence' };
  /** From the most evidence to the least. */
  models: WeighedModel[];
}

/** Logarithms are natural, and errors are Monte Carlo standard errors. */
export interface WeighedModel
  extends
    Pick<ModelResult, 'model' | 'engine' | 'fit' | 'score'>,
    Pick<Filter, 'particles' | 'logEvidence' | 'logEvidenceError'> {
  /** For the chosen model against this one; `null` if it is too large for a number. */
  bayesFactor: Figure;
  logBayesFactor: number;
  logBayesFactorError: Figure;
  /** Were these the only models, and equally likely beforehand. */
  probability: number;
}

/** A lead is too small to tell if its Bayes factor is under this ... */
const TIE_FACTOR = 3;
/** ... or its logarithm is within this many standard errors of 0. */
const TIE_ERRORS = 2;

/** @param results Of `smc`, on the same responses. */
export function rankByEvidence(
  results: readonly ModelResult[],
): Pick<EvidenceComparison, 'method' | 'choice' | 'models' | 'warnings'> {
  const filterOf = ({ filter }: ModelResult): Filter => filter as Filter;
  const ranked = results.toSorted((a, b) => filterOf(b).logEvidence - filterOf(a).logEvidence);
  const best = filterOf(ranked[0]);
  const { weights } = normalize(ranked.map((result) => filterOf(result).logEvidence));
  const models = ranked.map((result, place): WeighedModel => {
    const { model, engine, fit, score } = result;
    const { particles, logEvidence, logEvidenceError } = filterOf(result);
    const logBayesFactor = best.logEvidence - logEvidence;
    const error = Math.hypot(best.logEvidenceError ?? NaN, logEvidenceError ?? NaN);
    return {
      ...{ model, engine, fit, score, particles, logEvidence, logEvidenceError },
      bayesFactor: figure(Math.exp(logBayesFactor)),
      logBayesFactor,
      logBayesFactorError: place === 0 ? 0 : figure(error),
      probability: weights[place],
    };
  });
  return { method: 'smc', choice: choose(models, ranked), models, warnings: mergeWarnings(ranked) };
}

function choose(
  models: readonly WeighedModel[],
  results: readonly ModelResult[],
): EvidenceComparison['choice'] {
  const [{ model }, ...rivals] = models;
  const ties = rivals
    .filter(
      ({ logBayesFactor, logBayesFactorError }) =>
        logBayesFactor <
        Math.max(Math.log(TIE_FACTOR), TIE_ERRORS * (logBayesFactorError ?? Infinity)),
    )
    .map((rival) => rival.model);
  const recommendation =
    ties.length === 0
      ? `Use ${model}: the responses are ${factorInWords(rivals[0].logBayesFactor)} times as probable under it as under the next best, ${rivals[0].model}.`
      : `${model} has the most evidence, but its lead over ${listed(ties, 'and')} is too small to tell: a Bayes factor under ${TIE_FACTOR}, or within ${TIE_ERRORS} standard errors of 1.`;

  const [rough, constant] = ['evidence-unreliable', 'constant-key'].map((fault) => {
    const faulty = results.filter(({ warnings }) => warnings.some(({ code }) => code === fault));
    return listed(
      faulty.map((result) => result.model),
      'and',
    );
  });
  const doubts = [
    rough &&
      `Do not rely on this yet: the evidence of ${rough} is rough, and may be too low. Add --particles.`,
    constant &&
      `The key of ${constant} is nearly constant, which can fit well without being the consensus; compare again with --base-rate 0.5.`,
  ].filter(Boolean);
  const verdict = [recommendation, ...doubts].join(' ');
  return { model, criterion: 'evidence', ties, reliable: doubts.length === 0, verdict };
}

/** To two figures, even beyond the largest number. */
export function factorInWords(logFactor: number): string {
  if (logFactor < Math.log(1e4)) return String(Number(Math.exp(logFactor).toPrecision(2)));
  const digits = logFactor / Math.LN10;
  const [lead, carry] = (10 ** (digits % 1)).toExponential(1).split('e');
  return `${lead}e${Math.floor(digits) + Number(carry)}`;
}
