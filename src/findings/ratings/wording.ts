/** `ltrm`, `crm` and `ranking` in words. */
import { fixed } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import {
  LEARNED_SPREAD,
  POPULATIONS,
  SPREADS,
  type RatingSpecification,
} from '../../models/ratings/specification.js';
import type { Description } from '../description.js';
import type { ModelFit, Subject } from '../fit.js';
import type { ModelResult } from '../result.js';
import type { Finding } from '../wording/finding.js';
import { cultureNoun, named, sentences } from '../wording/phrases.js';
import type { RatedResult } from './result.js';

const MODELS: Record<string, Pick<Description, 'model' | 'source'> & { response: string }> = {
  ltrm: {
    model: 'the latent truth rater model',
    source: ' (Anders & Batchelder, 2015)',
    response:
      'Each respondent saw an item’s truth with logistic noise, scaled and shifted it, and cut it at shared thresholds, of which the first and the last were fixed midway between their levels.',
  },
  crm: {
    model: 'the continuous response model',
    source: ' (Anders, Oravecz & Batchelder, 2014)',
    response: 'Each respondent saw an item’s truth with normal noise, and scaled and shifted it.',
  },
  ranking: {
    model: 'a Plackett-Luce consensus model',
    source: ' (Plackett, 1975)',
    response:
      'Each respondent saw the items’ truths with Gumbel noise, and gave their order; that of tied items counted as unknown.',
  },
};

export function describeRatings({ result, data, settings }: Subject<ModelResult>): Description {
  const { bounds, hierarchical, centre, unit } = settings.specification as RatingSpecification;
  const { model, source, response } = MODELS[settings.specification.name];
  const { cultures, parameters } = result;
  const known = result.items.filter((item) => item.known);
  const normal = ([location, sd]: readonly number[]): string => `Normal(${location}, ${sd}²)`;
  const spreadOf = (name: keyof typeof SPREADS): string =>
    parameters[`${name}Scale`]
      ? `a standard deviation that was log-normal about ${SPREADS[name] / 2} (${LEARNED_SPREAD} on the log scale)`
      : `a standard deviation of ${SPREADS[name]}`;
  const appraisals = {
    truth: `normal, with a mean from ${normal(POPULATIONS.truthMean)} and a log standard deviation from ${normal(POPULATIONS.truthSd)},`,
    ...Object.fromEntries(
      (['bias', 'scale', 'difficulty'] as const).map((name) => [
        name === 'scale' ? 'log scale' : name,
        `normal, with ${spreadOf(name)},`,
      ]),
    ),
  };
  const [zero, one] = [centre, unit].map((each) => Number(each.toPrecision(3)));
  return {
    title: 'Consensus analysis',
    ...{ model, source },
    ability: 'minus the logarithm of a respondent’s noise, so 0.7 more means half the noise',
    // They are on the standard scale, and the truths beside them are not.
    unreported: ['truthMean', 'truthSd', 'widthShares'],
    estimands: data.ranked
      ? 'each item’s consensus value and rank, and each respondent’s ability'
      : 'each item’s consensus value and difficulty, and each respondent’s ability, bias and scale',
    assumptions: {
      structure: [
        response,
        bounds &&
          `The responses were sliders from ${bounds[0]} to ${bounds[1]}: they went through a logit, and those on an end counted as at least that far out.`,
        cultures &&
          `There were ${counted(cultures.length, cultureNoun(cultures))}, each with its own consensus.`,
        hierarchical && !data.ranked && 'Bias was regressed on ability.',
        !data.ranked &&
          `The priors are on a standard scale, with 0 at ${zero} and a unit of ${one}${bounds ? ' logits' : ''}.`,
      ].filter((each) => typeof each === 'string'),
      priors: {
        ability: `normal, with a mean from ${normal(POPULATIONS.abilityLocation)} and ${spreadOf('ability')},`,
        ...(data.ranked ? { truth: normal([0, 1]) } : appraisals),
        ...(data.labels.length > 3 && { 'the inner levels’ widths': 'Dirichlet(3, …, 3)' }),
      },
      constraints: known.length > 0 ? [`The answer to ${named(known, 'item')} was known.`] : [],
    },
  };
}

export function truthTerms({ model, data }: RatedResult): string {
  if (model === 'ranking')
    return 'The truth is higher for an item that comes earlier, and is centred on 0. Rank 1 is the first.';
  return sentences(
    'The truth is where a respondent without bias or noise would place the item.',
    data.labels.length > 0 && 'The answer is its likeliest level, counted in order.',
    'Respondents differ more on a difficult item; 0 is average.',
  );
}

export function raterTerms({ model }: RatedResult): string {
  return sentences(
    'An ability that is higher by 0.7 means half the noise. The correlation is with the truth.',
    model !== 'ranking' &&
      'A positive bias rates everything higher, and a scale over 1 spreads the items more widely.',
  );
}

export function consensusFinding(fit: ModelFit): Finding {
  const { trust, respondents, cultures, checks } = fit.result as unknown as RatedResult;
  const question = 'Is there a consensus?';
  const doubt = trust.reasons.find(({ code }) => ['no-information', 'rival-keys'].includes(code));
  if (doubt)
    return {
      question,
      answer: doubt.code === 'rival-keys' ? 'Not a single one.' : 'None shows.',
      detail: doubt.message,
      isConcern: true,
    };
  const sorted = Float64Array.from(
    respondents.flatMap(({ correlation }) => correlation ?? []),
  ).sort();
  const isDoubted = trust.reasons.some(({ code }) => code === 'second-factor');
  return {
    question,
    answer: cultures
      ? `One in each ${cultures[0].group === null ? 'culture' : 'group'}.`
      : isDoubted
        ? 'Mostly.'
        : 'Yes.',
    detail: sentences(
      sorted.length > 0 &&
        `The median respondent’s responses correlate ${fixed(sorted[sorted.length >> 1], 2)} with it.`,
      isDoubted && 'Some respondents also share a view that it lacks.',
      checks === null && 'The fit was not checked.',
    ),
    isConcern: isDoubted,
  };
}

export function truthScoreFindings({ score, model }: RatedResult): Finding[] {
  if (score === null) return [];
  const { items, correlation, error, means } = score;
  const size = (value: number | null): string =>
    value === null ? 'unknown' : String(Number(value.toPrecision(3)));
  return [
    {
      question: 'How near is it to the true values?',
      answer:
        correlation === null
          ? `It is off by ${size(error)}.`
          : `It correlates ${fixed(correlation, 3)} with them.`,
      detail: sentences(
        `Over ${counted(items, 'item')}, the answers are off by ${size(error)} on average.`,
        means.correlation !== null &&
          `The items’ mean ${model === 'ranking' ? 'ranks' : 'responses'} correlate ${fixed(means.correlation, 3)}, and are off by ${size(means.error)}.`,
      ),
    },
  ];
}
