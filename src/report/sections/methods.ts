/** A paragraph for a paper, of what this run really did. */
import { fixed } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import type { EstimatorName } from '../../estimators/registry.js';
import type { Chains, ModelFit } from '../../findings/fit.js';
import type { Convergence, ModelResult } from '../../findings/result.js';
import { calibrationSentence, isAdjusted } from '../../findings/wording/calibration.js';
import { effectMethods } from '../../findings/wording/effects.js';
import { familyMethods } from '../../findings/wording/families.js';
import { wordsFor, logEvidenceOf, sharesEstimate } from '../../findings/wording/method.js';
import { whoseEstimates } from '../../findings/wording/modes.js';
import { keptWhole } from '../../findings/verdict.js';
import { assumptionText } from '../../findings/description.js';
import {
  correlations,
  dataSize,
  isWarned,
  laterEigenvalue,
  missesPosterior,
  pValue,
  sentences,
} from '../../findings/wording/phrases.js';
import { drawCount } from '../../models/draws.js';
import { isSparse } from '../../model/blocks.js';
import type { Request } from '../../options/request.js';
import { packageVersion } from '../../platform/assets.js';
import { paragraph, type Block } from '../document.js';
import { resultsListing } from '../listings/paper.js';
import { classicalText } from './classical.js';
import { withReferences } from './references.js';
import { table } from './table.js';

const SAMPLERS: Partial<Record<string, string>> = {
  adaptive:
    'Metropolis-within-Gibbs, with proposals on an unbounded scale that were tuned during warm-up and then frozen',
  uniform: 'Metropolis-within-Gibbs, with uniform proposals',
  published:
    'the algorithm as printed in Karabatsos and Batchelder (2003), whose step for the key targets the posterior only if every bias is 0.5',
};

const ENDINGS: Partial<Record<Convergence['stoppedBy'], string>> = {
  converged: 'The run went on until it met its criteria of convergence.',
  'time-limit': 'A time limit ended the run.',
};

export function methodBlocks(fit: ModelFit): Block[] {
  const { result, settings, chains, description } = fit;
  const { method, convergence, engine, seed } = result;
  const text = sentences(
    `We analysed ${dataSize(result.data)} with ${description.model}${description.source}.`,
    familyMethods(result),
    `We estimated ${description.estimands}.`,
    assumptionText(description.assumptions),
    effectMethods(result),
    convergence && chains && chainText(result, convergence, chains),
    method !== 'mcmc' && estimatorText(method, result),
    checkText(result),
    fit.classical && classicalText(fit.classical),
    isAdjusted(result) && calibrationSentence(result),
    `We used ${release(settings.request)} (engine ${engine.name}, seed ${seed}).`,
  );
  return [
    paragraph(
      'This paragraph says what the run did, and the table what it found. The command “condorcet report RUN --out paper.docx” writes them for Word, and “paper.tex” for LaTeX.',
    ),
    ...withReferences(text),
    table(resultsListing(fit)),
  ];
}

/** That which did the work, though a later one may be writing the report. */
export function release(request?: Request): string {
  return `condorcet ${request?.release ?? packageVersion()}`;
}

export function samplerText({ sampler, data, cultures, population }: ModelResult): string {
  return sentences(
    `We sampled by ${SAMPLERS[sampler ?? ''] ?? 'Markov chain Monte Carlo'}.`,
    population &&
      isSparse(data.responses, (cultures?.length ?? 1) * data.items) &&
      'Each sweep began with a Hamiltonian Monte Carlo step of the continuous parameters, with the key summed out.',
  );
}

function chainText(result: ModelResult, convergence: Convergence, { model, run }: Chains): string {
  const { chains, superchains, warmup, draws, thin, stoppedBy } = convergence;
  const { shard, cultures } = result;
  const hasAllDraws = run.sample.running === null;
  const few = keptWhole(model, run.sample);
  return sentences(
    samplerText(result),
    `We ran ${counted(chains, 'chain')} from ${counted(superchains, 'random starting point')}, discarded ${counted(warmup, 'warm-up sweep')} of each, and ${hasAllDraws ? 'kept' : 'took'} ${counted(draws, 'draw')} of each${thin > 1 ? `, ${grouped(thin)} sweeps apart` : ''}.`,
    cultures?.[0].group === null &&
      'The starts were scattered about a preliminary clustering of the respondents, and after each sweep the cultures were relabelled to match it.',
    shard && `These chains were shard ${shard.index} of ${shard.count} of a larger run.`,
    ENDINGS[stoppedBy],
    diagnosticText(convergence, hasAllDraws, few, whoseEstimates(result)),
    convergence.converged && !missesPosterior(result)
      ? 'We report posterior means with central 95% intervals.'
      : 'We report the means and central 95% intervals of the draws.',
    missesPosterior(result) && 'They are not those of the posterior.',
    !hasAllDraws &&
      `${few ? `The intervals of ${few} come from all the draws, and the rest` : 'The intervals come'} from the ${counted(drawCount(run.sample.blocks), 'draw')} of each chain that were kept.`,
  );
}

/** @param hasAllDraws Otherwise R-hat and ESS were accumulated, without ranks, but for the `few`. */
function diagnosticText(
  convergence: Convergence,
  hasAllDraws: boolean,
  few: string | null,
  whose: string | null,
): string {
  const { maxNestedRhat, maxRhat, minEssBulk, minEssTail, converged, modes, stuckChains } =
    convergence;
  const [rhat, ess] = few
    ? ['R-hat', 'effective sample size']
    : hasAllDraws
      ? ['rank-normalised split R-hat (Vehtari et al., 2021)', 'bulk effective sample size']
      : ['classical R-hat', 'batch-means effective sample size'];
  const figures = [
    ['the largest nested R-hat (Margossian et al., 2025)', maxNestedRhat, 3],
    [`the largest ${rhat}`, maxRhat, 3],
    [`the smallest ${ess}`, minEssBulk, 0],
    ['the smallest tail effective sample size', few ? null : minEssTail, 0],
  ] as const;
  const stated = figures
    .filter(([, value]) => value !== null)
    .map(([what, value, digits]) => `${what} was ${fixed(value, digits)}`);
  return sentences(
    stated.length > 0 &&
      `Over all continuous parameters (with the deviance and the log posterior), ${listed(stated, 'and')}.`,
    few &&
      `For ${few} these are the rank-normalised split R-hat and the bulk effective sample size (Vehtari et al., 2021), and for the rest the classical R-hat and that of batch means.`,
    !converged && 'The chains did not meet the criteria of convergence.',
    stuckChains.length > 0 &&
      `The run includes ${counted(stuckChains.length, 'chain')} that stayed apart from the rest.`,
    whose && `The chains lay in ${modes.length} modes, and the estimates are ${whose}.`,
  );
}

function estimatorText(method: EstimatorName, result: ModelResult): string {
  const { search, filter } = result;
  const { finds, meaning } = wordsFor(method, result);
  const starts = (count: number): string =>
    sharesEstimate(result)
      ? `with ${counted(count, 'chain')}`
      : `from ${counted(count, 'starting point')}`;
  return sentences(
    `We found ${finds}${search ? `, ${starts(search.starts)}` : ''}${filter ? `, with ${counted(filter.particles, 'particle')}` : ''}.`,
    search?.converged === false && 'The search did not converge.',
    isWarned(result, 'time-limit') && 'A time limit came before every start had converged.',
    filter && `The log marginal likelihood was ${logEvidenceOf(filter).replace('-', '−')}.`,
    isWarned(result, 'evidence-unreliable') && 'That estimate is rough, and may be too low.',
    meaning,
  );
}

function checkText(result: ModelResult): string {
  const { checks, fit } = result;
  if (checks === null || fit.pValue === null) return '';
  const { draws, eigenvalueRatio } = checks;
  const ratio = eigenvalueRatio
    ? `, and ${pValue(eigenvalueRatio.pValue, draws)} for the ratio of the first principal component of ${correlations(result)} to ${laterEigenvalue(result)}`
    : '';
  return `Posterior predictive checks (Gelman et al., 1996) on ${counted(draws, 'replicate')} gave ${pValue(fit.pValue, draws)} for the deviance${ratio}.`;
}
