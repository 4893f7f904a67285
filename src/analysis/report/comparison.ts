/** The report of `compare`: which model to use, and the figures behind that. */
import { counted, listed } from '../../data/phrases.js';
import { packageVersion } from '../../platform/assets.js';
import type { Block, Report } from '../../report/document.js';
import type { SavedComparison } from '../compare/saved.js';
import { rankingByEvidence, rankingByLoo } from './rankings.js';
import { MODEL_CITATION, withReferences } from './references.js';
import { repetition } from './repeat.js';
import { dataSize, sentences, titleOf } from './wording.js';

export function comparisonReport(comparison: SavedComparison): Report {
  const { data, choice, seed, warnings } = comparison;
  const models = comparison.models.map(({ model }) => model);
  const ranking =
    comparison.method === 'smc'
      ? rankingByEvidence(comparison.models)
      : rankingByLoo(comparison.models);
  const methods = sentences(
    `We fitted ${models.length} versions of the General Condorcet Model ${MODEL_CITATION} to ${dataSize(data)}: ${listed(models, 'and')}.`,
    'In these names, gcm3 estimates ability, guessing bias and difficulty; gcm2g fixes bias, gcm2d difficulty, and gcm1 both.',
    ranking.methods,
    `We used condorcet ${packageVersion()} (seed ${seed}).`,
  );
  return {
    title: titleOf('Model comparison', data),
    subtitle: `${dataSize(data)}, fitted by ${counted(models.length, 'model')}.`,
    findings: [
      {
        question: 'Which model should be used?',
        answer: `${choice.model}${choice.ties.length > 0 ? ', in a close call' : ''}.`,
        detail: choice.verdict,
        isConcern: !choice.reliable,
      },
      ...ranking.findings,
    ],
    warnings: warnings.map(({ message }) => message),
    sections: [
      { title: 'Ranking', blocks: ranking.blocks },
      { title: 'Methods', blocks: [...withReferences(methods), ...repeat(comparison)] },
    ],
  };
}

/** Saved runs are fitted already, and take no options. */
function repeat({ request, method, seed, models }: SavedComparison): Block[] {
  const engines = new Set(models.map(({ engine }) => engine.name));
  const [engine] = engines;
  const isSettled = method === 'mcmc' && engines.size === 1;
  const options = request.isOfRuns
    ? {}
    : { ...request.options, seed, ...(isSettled && { engine }) };
  return repetition('compare', { ...request, options }, engine);
}
