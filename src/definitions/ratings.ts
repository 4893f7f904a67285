/** Consensus on ratings, numbers and rankings. */
import { levelValues } from '../data/levels.js';
import { quote } from '../data/phrases.js';
import { forEachInLine, lineLength, type Responses } from '../data/responses.js';
import { settleBounds } from '../data/sliders.js';
import { largestFirst } from '../findings/largest-first.js';
import { doubtConsensus } from '../findings/ratings/doubts.js';
import { addRatingFindings } from '../findings/ratings/findings.js';
import { describeRatings } from '../findings/ratings/wording.js';
import { mean, standardDeviation } from '../math/vectors.js';
import { linkOf, stateCrm } from '../models/ratings/crm.js';
import { stateLtrm } from '../models/ratings/ltrm.js';
import { findRaters } from '../models/ratings/pivot.js';
import { stateRanking } from '../models/ratings/ranking.js';
import type { RatingSpecification } from '../models/ratings/specification.js';
import { countCultures } from '../options/extensions.js';
import { InputError } from '../platform/errors.js';
import { defineModel, type Definition, type ModelRequest } from './definition.js';

type Own = Omit<RatingSpecification, 'name'>;
type Scale = Pick<Own, 'centre' | 'unit' | 'bounds' | 'leastNoise'>;

const VARIANTS = {
  ltrm: {
    question: 'What is the consensus on a rating scale, and who knows it?',
    responses: 'levels',
    state: stateLtrm,
    scaleOf: scaleOfLevels,
  },
  crm: {
    question: 'What is the consensus on some numbers or sliders, and who knows it?',
    responses: 'numbers',
    state: stateCrm,
    scaleOf: scaleOfNumbers,
  },
  ranking: {
    question: 'What is the consensus order of some items, and who knows it?',
    responses: 'ranks',
    state: stateRanking,
    scaleOf: scaleOfRanks,
  },
} as const;

/** A kernel's code grows with the longest ranking. */
const LONGEST_RANKING = 200;

export function defineRatings(name: keyof typeof VARIANTS): Definition {
  const { scaleOf, ...variant } = VARIANTS[name];
  return defineModel<Own>({
    ...{ name, ...variant, kind: 'consensus', methods: ['mcmc'] },
    options: [
      'cultures',
      'group',
      'hierarchical',
      'known',
      'truth',
      'covariates',
      ...(name === 'crm' ? (['bounds'] as const) : []),
    ],
    specify(data, request) {
      const { options, seed } = request;
      const cultures = countCultures(data, options);
      const own = {
        cultures,
        hierarchical: options.hierarchical ?? false,
        flat: findFlat(data),
        ...scaleOf(data, request),
      };
      if (cultures === 1 || data.groups || data.count === 0) return own;
      const partition = findRaters(data, cultures, seed);
      const starts = partition.bySize().map((culture) => partition.truths(culture));
      return { ...own, pivot: partition.toPivot(), starts };
    },
    arrange: largestFirst,
    findings(result, evidence, specification) {
      addRatingFindings(result, evidence, specification as RatingSpecification);
    },
    doubts: doubtConsensus,
    describe: describeRatings,
    summary: async () => (await import('../report/terminal/ratings.js')).ratingSummary,
    sections: async () => (await import('../report/sections/ratings.js')).ratingSections,
  });
}

/** Those with several responses, whose spread is under a fifth of the median respondent's. */
function findFlat({ respondents, byRespondent }: Responses): number[] {
  const spreads = respondents.map((_, respondent) => {
    const values: number[] = [];
    forEachInLine(byRespondent, respondent, (_item, label, number = label) => values.push(number));
    return values.length < 5 ? NaN : standardDeviation(values);
  });
  const sorted = Float64Array.from(spreads.filter(Number.isFinite)).sort();
  return [...spreads.keys()].filter((at) => spreads[at] < sorted[sorted.length >> 1] / 5);
}

/** All the levels together span the standard scale from −2 to 2. */
function scaleOfLevels(data: Responses): Scale {
  const levels = levelValues(data);
  if (levels.length < 2)
    throw new InputError('Every response is the same level. List the whole scale with --ordinal.');
  return { centre: mean(levels), unit: levels.length / 4 };
}

function scaleOfNumbers(data: Responses, { options, constraints }: ModelRequest): Scale {
  const bounds = settleBounds(data, options.bounds, constraints?.known);
  const { toStandard } = linkOf({ centre: 0, unit: 1, bounds });
  const values = Float64Array.from(
    data.byItem.numbers ?? [],
    (number) => toStandard(number) as number,
  ).sort();
  const unit = standardDeviation(values) || 1;
  const step = values.reduce(
    (least, value, at) =>
      value > values[at - 1] ? Math.min(least, value - values[at - 1]) : least,
    unit,
  );
  return {
    centre: mean(values) || 0,
    unit,
    bounds,
    ...(data.count > 0 && { leastNoise: step / unit / Math.sqrt(12) }),
  };
}

function scaleOfRanks(
  { respondents, items, byRespondent }: Responses,
  { constraints }: ModelRequest,
): Scale {
  const longest = respondents.find(
    (_, respondent) => lineLength(byRespondent, respondent) > LONGEST_RANKING,
  );
  if (longest !== undefined)
    throw new InputError(
      `${quote(longest)} ranks more than ${LONGEST_RANKING} items. Fit the ranks as numbers, with --continuous.`,
    );
  const known = Object.values(constraints?.known ?? {}) as number[];
  const isRank = (rank: number): boolean =>
    Number.isInteger(rank) && rank >= 1 && rank <= items.length;
  if (!known.every(isRank) || new Set(known).size < known.length)
    throw new InputError(
      `--known must give each of its items a rank of its own, from 1 to ${items.length}. Correct it.`,
    );
  return { centre: 0, unit: 1 };
}
