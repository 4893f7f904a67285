/** What `ltrm`, `crm` and `ranking` add to a result. */
import { intervalOf } from '../../checks/predictive/comparison.js';
import { pickDraws, readDraw } from '../../checks/subsample.js';
import { levelValues } from '../../data/levels.js';
import { forEachInLine, lineLength, majorityLabel, type Responses } from '../../data/responses.js';
import { correlation, likeliest, mean } from '../../math/vectors.js';
import { ranksOf } from '../../model/ranking.js';
import { cultureCount, variableNamed, type Model } from '../../models/model.js';
import { standardScores } from '../../models/ratings/pivot.js';
import type { RatingSpecification } from '../../models/ratings/specification.js';
import type { Run } from '../../sampling/run.js';
import type { Evidence } from '../assemble.js';
import { cultureWarnings, unansweredInGroups } from '../culture-warnings.js';
import { addCultures } from '../cultures.js';
import { figure, fixedAt } from '../estimates.js';
import { populationOf } from '../gcm/names.js';
import type { Estimate, ModelItem, ModelResult } from '../result.js';
import { findCopies } from './doubts.js';
import type { RatedItem, RatedResult } from './result.js';

const RANKED_DRAWS = 2000;

/** Fewer responses than this show no habit. */
const FEWEST_TO_FLAG = 8;

/** A respondent is flagged at this many standard errors. */
const CLEAR = 3;

export function addRatingFindings(
  result: ModelResult,
  evidence: Evidence,
  spec: RatingSpecification,
): void {
  const { model, run } = evidence;
  const { items: shared, parameters, warnings } = result;
  const itemsOf = (culture: number, own: Responses): ModelItem[] => {
    const inCulture = (item: ModelItem, name: string): unknown => {
      const value = (item as unknown as Record<string, unknown>)[name];
      return Array.isArray(value) ? value[culture] : value;
    };
    const items = shared.map((item, index): RatedItem => {
      const probabilities = (inCulture(item, 'level') ?? null) as RatedItem['probabilities'];
      const { id, text, choices, known } = item;
      const truth = within(spec.bounds, inCulture(item, 'truth') as Estimate);
      return {
        ...{ id, text, choices, known, responses: lineLength(own.byItem, index) },
        ...{
          answer: spec.constraints?.known[index] ?? truth.mean,
          truth,
          meanResponse: meanResponse(own, index),
        },
        ...{ probabilities, modelProbabilities: probabilities, tie: null, majority: null },
        ...(probabilities && levelOf(own, index, probabilities, spec.constraints?.known[index])),
        ...{
          difficulty: inCulture(item, 'difficulty') as Estimate | null,
          pValue: null,
          flags: [],
        },
      };
    });
    if (own.ranked) addRanks(items, model, run, culture);
    return items as unknown as ModelItem[];
  };
  if (cultureCount(model) > 1) addCultures(result, evidence, itemsOf);
  else result.items = itemsOf(0, model.data);

  const { centre, unit, bounds = null } = spec;
  Object.assign(result, { standardScale: { centre, unit, bounds } });
  if (spec.hierarchical) result.population = populationOf(false, parameters);
  const levels = levelValues(model.data);
  if (levels.length > 0) {
    const [first, last] = [levels[0] + 0.5, levels[levels.length - 1] - 0.5].map(fixedAt);
    const inner = [parameters.thresholds ?? []].flat();
    parameters.thresholds = levels.length > 2 ? [first, ...inner, last] : [first];
  }
  // With ties, the draws' deviance is given each tie's deadline, and that at the estimate is not.
  if (model.posterior.kinds.ranking?.deadlines.length)
    Object.assign(result.fit, { penalty: null, dic: null });
  judgeRaters(result as unknown as RatedResult, model.data);
  warnings.push(
    ...cultureWarnings(result, !run?.assessment.problem, doTruthsDiffer),
    ...unansweredInGroups(model.data, result),
  );
}

/** Whether some item's two intervals leave a gap. */
function doTruthsDiffer(...keys: (readonly object[])[]): boolean {
  const [first, second] = (keys as RatedItem[][]).map((items) =>
    items.map(({ truth }) => truth.centered ?? truth),
  );
  const isUnder = (low: Pick<Estimate, 'upper'>, high: Pick<Estimate, 'lower'>): boolean =>
    (low.upper ?? NaN) < (high.lower ?? NaN);
  return first.some((own, item) => isUnder(own, second[item]) || isUnder(second[item], own));
}

/** A slider's truth can lie a little beyond its end, and then counts as that. */
function within(bounds: RatingSpecification['bounds'], truth: Estimate): Estimate {
  if (!bounds) return truth;
  const cut = (['mean', 'lower', 'median', 'upper'] as const).map((name) => {
    const value = truth[name];
    return [name, value === null ? null : Math.max(bounds[0], Math.min(value, bounds[1]))] as const;
  });
  return { ...truth, ...Object.fromEntries(cut) };
}

function meanResponse(data: Responses, item: number): RatedItem['meanResponse'] {
  const levels = levelValues(data);
  let sum = 0;
  forEachInLine(data.byItem, item, (_, label, number = levels[label]) => (sum += number));
  return figure(sum / lineLength(data.byItem, item));
}

function levelOf(
  data: Responses,
  item: number,
  probabilities: Record<string, number>,
  known?: number,
): Partial<RatedItem> {
  const { labels } = data;
  const [level, majority] = [
    known ?? likeliest(labels.map((label) => probabilities[label])),
    majorityLabel(data, item),
  ];
  const certain = Object.fromEntries(labels.map((label, at) => [label, Number(at === known)]));
  return {
    answer: labels[level],
    majority: majority === null ? null : labels[majority],
    ...(known !== undefined && { probabilities: certain }),
  };
}

/** Only differences between truths show in rankings, so each draw is centred, and put in order. */
function addRanks(items: RatedItem[], model: Model, run: Run | undefined, culture: number): void {
  const open = items.filter(({ known }) => !known).sort((a, b) => b.truth.mean - a.truth.mean);
  const taken = new Set(items.flatMap(({ known, answer }) => (known ? answer : [])));
  let rank = 0;
  for (const item of open) {
    while (taken.has(++rank));
    item.answer = rank;
  }
  if (!run) return;
  const { blocks } = run.sample;
  const first = variableNamed(model.reals, 'truth').offset + culture * items.length;
  const draws = pickDraws(blocks, RANKED_DRAWS).map((pick) => {
    const truths = readDraw(blocks, 'reals', pick).slice(first, first + items.length);
    return { truths, ranks: ranksOf(truths), centre: mean(truths) };
  });
  const summary = (
    valueIn: (draw: (typeof draws)[number]) => number,
  ): NonNullable<RatedItem['rank']> => {
    const values = Float64Array.from(draws, valueIn);
    const { lower, upper } = intervalOf(values);
    return { mean: mean(values), lower, upper };
  };
  items.forEach((item, index) => {
    item.rank = summary(({ ranks }) => ranks[index]);
    item.truth.centered = summary(({ truths, centre }) => truths[index] - centre);
  });
}

/** By Fisher's z of each respondent's correlation with their own culture's truth. */
function judgeRaters({ respondents, items, cultures }: RatedResult, data: Responses): void {
  const rows = standardScores(data);
  const isVaried = respondents.map((respondent, index) => {
    const key = cultures?.[(respondent.culture ?? 1) - 1].items ?? items;
    const [scores, truths]: number[][] = [[], []];
    forEachInLine(rows, index, (item, _, score = 0) => {
      scores.push(score);
      truths.push(key[item].truth.mean);
    });
    respondent.correlation = figure(correlation(scores, truths));
    return scores.some(Boolean);
  });
  for (const respondent of findCopies(data).flat()) respondents[respondent].flags.push('copying');
  const sorted = Float64Array.from(respondents, (each) => each.correlation ?? 0).sort();
  const usual = Math.atanh(Math.min(0.9, sorted[sorted.length >> 1]));
  respondents.forEach(({ correlation: own, responses, flags }, index) => {
    if (responses < FEWEST_TO_FLAG) return;
    const [z, root] = [Math.atanh(own ?? 0), Math.sqrt(responses - 3)];
    if (!isVaried[index]) flags.push('constant');
    else if (z * root < -CLEAR) flags.push('contrarian');
    else if (z * root < 1 && (usual - z) * root > CLEAR) flags.push('at-chance');
  });
}
