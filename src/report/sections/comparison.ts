/** The report of `compare`: which model to use, and the figures behind that. */
import { counted, listed } from '../../data/phrases.js';
import type { ModelFit } from '../../findings/fit.js';
import { priorList } from '../../findings/description.js';
import { GCM_CITATION } from '../../findings/wording/model.js';
import { dataSize, sentences } from '../../findings/wording/phrases.js';
import { paragraph, type Block, type Report } from '../document.js';
import { variantsMeaning } from '../listings/comparison.js';
import type { FitAccount, SavedComparison } from '../saved-comparison.js';
import { titleOf } from './captions.js';
import { release, samplerText } from './methods.js';
import { rankingByBic, rankingByEvidence, rankingByLoo } from './rankings.js';
import { withReferences } from './references.js';
import { repetition } from './repeat.js';

export function accountOf(fit: ModelFit): FitAccount {
  const { result } = fit;
  const sampling = result.convergence ? [samplerText(result)] : [];
  return { model: result.model, ...fit.description.assumptions, sampling };
}

export function comparisonReport(comparison: SavedComparison): Report {
  const { data, choice, seed, warnings, request } = comparison;
  const models = comparison.models.map(({ model }) => model);
  const ranking =
    comparison.method === 'smc'
      ? rankingByEvidence(comparison.models)
      : comparison.method === 'em'
        ? rankingByBic(comparison.models)
        : rankingByLoo(comparison.models);
  const fits = comparison.fits.toSorted(
    (a, b) => models.indexOf(a.model) - models.indexOf(b.model),
  );
  const meaning = variantsMeaning(comparison.models);
  const areAllGcm = models.every((model) => variantsMeaning([{ model }]));
  const methods = sentences(
    `We fitted ${models.length} ${areAllGcm ? `versions of the General Condorcet Model ${GCM_CITATION}` : 'models'} to ${dataSize(data)}: ${listed(models, 'and')}.`,
    areAllGcm &&
      'In it, a respondent either knows an item’s answer, as their ability and its difficulty allow, or guesses with some bias.',
    ...whereTheyHold(fits, ({ structure }) => structure),
    ...priorSentences(fits),
    ...whereTheyHold(fits, ({ constraints }) => constraints),
    ...whereTheyHold(fits, ({ sampling }) => sampling),
    ranking.methods,
    `We used ${release(request)} (seed${seed.includes(', ') && request.isOfRuns ? 's' : ''} ${seed}).`,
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
      { title: 'Ranking', blocks: [...(meaning ? [paragraph(meaning)] : []), ...ranking.blocks] },
      { title: 'Methods', blocks: [...withReferences(methods), ...repeat(comparison)] },
    ],
  };
}

/** Each sentence once, and with the models that it is true of, unless that is all of them. */
function whereTheyHold(
  fits: readonly FitAccount[],
  sentencesOf: (fit: FitAccount) => readonly string[],
): string[] {
  return [...new Set(fits.flatMap(sentencesOf))].map((text) => {
    const models = fits.filter((fit) => sentencesOf(fit).includes(text)).map(({ model }) => model);
    if (models.length === fits.length) return text;
    return `For ${listed(models, 'and')}, ${text.charAt(0).toLowerCase()}${text.slice(1)}`;
  });
}

/** Saved runs may differ in their priors. */
function priorSentences(fits: readonly FitAccount[]): string[] {
  const all = fits.flatMap(({ priors }) => Object.entries(priors));
  const pooled = Object.fromEntries(all);
  if (all.length === 0) return [];
  if (all.every(([parameter, prior]) => pooled[parameter] === prior))
    return [`Where they applied, priors were ${priorList(pooled)}.`];
  return whereTheyHold(fits, ({ priors }) =>
    priorList(priors) ? [`Priors were ${priorList(priors)}.`] : [],
  );
}

/** Saved runs are fitted already, and take no options. */
function repeat({ request, method, seed, models }: SavedComparison): Block[] {
  if (request.isOfRuns) return repetition('compare', { ...request, options: {} });
  const engines = new Set(models.map(({ engine }) => engine.name));
  const engine = engines.size === 1 ? models[0].engine.name : null;
  const options = { ...request.options, seed, ...(method === 'mcmc' && engine && { engine }) };
  return repetition('compare', { ...request, options }, { engine });
}
