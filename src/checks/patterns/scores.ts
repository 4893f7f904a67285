/**
 * Whether yes/no responses are the marks of a test. There, respondents differ in how many 1s they get,
 * and in nothing else: each follows the items' easiness as steeply as the next. Where they answer
 * questions, those who know follow it steeply and those who guess hardly at all. So Rasch's model is
 * fitted, and the spread of the respondents' slopes is tested.
 */
import { listResponses, YES, type ResponseList, type Responses } from '../../data/responses.js';
import { logit, sigmoid } from '../../math/special.js';
import { mean as average } from '../../math/vectors.js';

/**
 * By the respondents' share of the variance of the logits, the log odds that it takes. With a small
 * share the items decide the responses, as they do under a clear key.
 */
const BARS = [
  { share: 0.16, logOdds: 0.5 },
  { share: 0.08, logOdds: 8 },
];
/** The variance of the slopes, whose mean is 1: in a test, and what knowing a key adds to that. */
const SLOPE_VARIANCE = { marks: 0.01, key: 0.15 };
/** No test measures one thing alone, so slopes may also explain this share of what the levels do. */
const IMPURITY = 0.02;
/** Lucky guesses raise a slope by up to this, for each logit of level. */
const STEEPEST_TREND = 0.25;
/** A few items that stand far from the rest, all on one side, speak for a key with a rare answer. */
const SKEWED = { z: 2.5, logOdds: 3 };
const PASSES = 6;
const LONGEST_STEP = 1.5;

/** Normal random effects on the logit of a 1. */
interface Effects {
  readonly values: Float64Array;
  readonly precisions: Float64Array;
  variance: number;
}

interface Rasch {
  readonly mean: number;
  readonly respondent: Effects;
  readonly item: Effects;
}

/** A respondent's slope less 1 is about `score / information`. */
type Slope = Record<'score' | 'information' | 'level', number>;

export function lookLikeMarks(data: Responses): boolean {
  if (data.byItem.labels !== 2) return false;
  const list = listResponses(data.byItem);
  const rasch = fitRasch(data, list);
  const [levels, easiness] = [rasch.respondent.variance, rasch.item.variance];
  const bar = BARS.find(({ share }) => levels >= share * (levels + easiness));
  if (bar === undefined) return false;

  const slopes = withoutTrend(slopesOf(rasch, list));
  const logEvidence = (variance: number): number =>
    slopes.reduce((sum, { score, information }) => {
      const widening = 1 + variance * information;
      return sum + ((variance * score ** 2) / widening - Math.log(widening)) / 2;
    }, 0);
  const inTests = SLOPE_VARIANCE.marks + (IMPURITY * levels) / easiness;
  // Where the slopes say little the design decides: a test is given to many people, on few items.
  const isSkewed = Math.abs(skewZ(rasch.item.values)) > SKEWED.z;
  const priorLogOdds =
    Math.log(data.respondents.length / data.items.length) - (isSkewed ? SKEWED.logOdds : 0);
  return (
    priorLogOdds + logEvidence(inTests) - logEvidence(inTests + SLOPE_VARIANCE.key) > bar.logOdds
  );
}

function skewZ(values: Float64Array): number {
  const centre = average(values);
  const moment = (power: number): number => average(values.map((each) => (each - centre) ** power));
  return (moment(3) / moment(2) ** 1.5) * Math.sqrt(values.length / 6);
}

/** By Newton steps on each side in turn, with its variance learned by EM. */
function fitRasch(data: Responses, list: ResponseList): Rasch {
  const effects = ({ length }: readonly string[]): Effects => ({
    values: new Float64Array(length),
    precisions: new Float64Array(length),
    variance: 1,
  });
  let ones = 0.5;
  for (let at = 0; at < data.count; at++) ones += Number(list.label[at] === YES);
  const mean = logit(ones / (data.count + 1));
  const rasch = { mean, respondent: effects(data.respondents), item: effects(data.items) };

  for (let pass = 0; pass < 2 * PASSES; pass++) {
    const side = pass % 2 === 0 ? 'item' : 'respondent';
    const { values, precisions, variance } = rasch[side];
    const gradients = values.map((value) => -value / variance);
    precisions.fill(1 / variance);
    for (let at = 0; at < data.count; at++) {
      const level = mean + rasch.respondent.values[list.respondent[at]];
      const chance = sigmoid(level + rasch.item.values[list.item[at]]);
      gradients[list[side][at]] += list.label[at] - chance;
      precisions[list[side][at]] += chance * (1 - chance);
    }
    let squares = 0;
    precisions.forEach((precision, unit) => {
      values[unit] += Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, gradients[unit] / precision));
      squares += values[unit] ** 2 + 1 / precision;
    });
    rasch[side].variance = squares / values.length;
  }
  return rasch;
}

function slopesOf({ mean, respondent, item }: Rasch, list: ResponseList): Slope[] {
  const sums = Array.from(respondent.values, (level) => ({
    ...{ level, weight: 1e-9, easiness: 0 },
    ...{ square: 0, residual: 0, product: 0 },
  }));
  for (let at = 0; at < list.label.length; at++) {
    const [own, column, mark] = [sums[list.respondent[at]], list.item[at], list.label[at]];
    // A response is taken out of its item's easiness, or it would seem to follow it.
    const fitted = sigmoid(mean + own.level + item.values[column]);
    const easiness =
      item.values[column] - (mark - fitted) / (item.precisions[column] - fitted * (1 - fitted));
    const chance = sigmoid(mean + own.level + easiness);
    const weight = chance * (1 - chance);
    own.weight += weight;
    own.easiness += weight * easiness;
    own.square += weight * easiness ** 2;
    own.residual += mark - chance;
    own.product += (mark - chance) * easiness;
  }
  return sums.map(({ level, weight, easiness, square, residual, product }) => ({
    level,
    score: product - (residual * easiness) / weight,
    information: square - easiness ** 2 / weight,
  }));
}

/** Lucky guesses flatten the slopes of the weak, so a gentle trend with the level is no sign of a key. */
function withoutTrend(slopes: readonly Slope[]): Slope[] {
  const total = (term: (slope: Slope) => number): number =>
    slopes.reduce((sum, slope) => sum + term(slope), 0);
  const weight = total(({ information }) => information);
  const mean = total(({ score }) => score) / weight;
  const centre = total(({ information, level }) => information * level) / weight;
  const regression =
    total(({ score, level }) => score * (level - centre)) /
    total(({ information, level }) => information * (level - centre) ** 2);
  const trend = Math.max(0, Math.min(STEEPEST_TREND, regression));
  return slopes.map((slope) => ({
    ...slope,
    score: slope.score - slope.information * (mean + trend * (slope.level - centre)),
  }));
}
