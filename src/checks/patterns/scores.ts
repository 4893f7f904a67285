/**
 * Whether yes/no responses are the marks of a test. There, respondents differ in how many 1s they get,
 * and in nothing else: each follows the items' easiness as steeply as the next. Where they answer
 * questions, those who know follow it steeply and those who guess hardly at all. So a 2PL is
 * fitted, and the spread of the respondents' slopes is tested.
 */
import { listResponses, YES, type ResponseList, type Responses } from '../../data/responses.js';
import { logit, sigmoid } from '../../math/special.js';
import { mean as average } from '../../math/vectors.js';

/**
 * With less than this share of the logits' variance from the respondents, the items decide the responses,
 * as they do under a clear key. It then takes more evidence, and a test's design.
 */
const LEAST_SHARE = 0.16;
const LEAST_LOG_ODDS = { usual: 0.75, ifClear: 5 };
/** The variance of the slopes, whose mean is 1: in a test, and what knowing a key adds to that. */
const SLOPE_VARIANCE = { marks: 0.01, key: 0.15 };
/** No test measures one thing alone, so slopes may also explain this share of what the levels do. */
const IMPURITY = 0.02;
/** Lucky guesses raise a slope by up to this, for each logit of level. */
const STEEPEST_TREND = 0.25;
/** A few items that stand far from the rest, all on one side, speak for a key with a rare answer. */
const SKEWED = { z: 2.5, logOdds: 3 };
const DISCRIMINATION_VARIANCE = 0.25;
/** An item whose logit is beyond this is on no surer a side of a key, and one slip on it must not weigh more. */
const CLEAR_LOGIT = 2;
const PASSES = 6;
const LONGEST_STEP = 1.5;

/** Normal random effects on the logit of a 1. */
interface Effects {
  readonly values: Float64Array;
  readonly precisions: Float64Array;
  variance: number;
}

interface Test {
  readonly mean: number;
  readonly respondent: Effects;
  readonly item: Effects;
  /** By item, with a mean of 1. */
  readonly discriminations: Float64Array;
}

/** A respondent's slope less 1 is about `score / information`. */
type Slope = Record<'score' | 'information' | 'level', number>;

export function lookLikeMarks(data: Responses): boolean {
  if (data.byItem.labels !== 2) return false;
  const list = listResponses(data.byItem);
  const test = fitTest(data, list);
  const [levels, easiness] = [test.respondent.variance, test.item.variance];
  const isClear = levels < LEAST_SHARE * (levels + easiness);
  if (isClear && data.respondents.length <= data.items.length) return false;

  const slopes = withoutTrend(slopesOf(test, list));
  const logEvidence = (variance: number): number =>
    slopes.reduce((sum, { score, information }) => {
      const widening = 1 + variance * information;
      return sum + ((variance * score ** 2) / widening - Math.log(widening)) / 2;
    }, 0);
  const inTests = SLOPE_VARIANCE.marks + (IMPURITY * levels) / easiness;
  // Where the slopes say little the design decides: a test is given to many people, on few items.
  const isSkewed = Math.abs(skewZ(test.item.values)) > SKEWED.z;
  const design = Math.log(data.respondents.length / data.items.length);
  const priorLogOdds = Math.min(design, 2 * design) - (isSkewed ? SKEWED.logOdds : 0);
  return (
    priorLogOdds + logEvidence(inTests) - logEvidence(inTests + SLOPE_VARIANCE.key) >
    LEAST_LOG_ODDS[isClear ? 'ifClear' : 'usual']
  );
}

function skewZ(values: Float64Array): number {
  const centre = average(values);
  const moment = (power: number): number => average(values.map((each) => (each - centre) ** power));
  return (moment(3) / moment(2) ** 1.5) * Math.sqrt(values.length / 6);
}

/** By Newton steps on each side in turn, with its variance learned by EM. */
function fitTest(data: Responses, list: ResponseList): Test {
  const effects = ({ length }: readonly string[]): Effects => ({
    values: new Float64Array(length),
    precisions: new Float64Array(length),
    variance: 1,
  });
  let ones = 0.5;
  for (let at = 0; at < data.count; at++) ones += Number(list.label[at] === YES);
  const mean = logit(ones / (data.count + 1));
  const discriminations = new Float64Array(data.items.length).fill(1);
  const test = {
    mean,
    respondent: effects(data.respondents),
    item: effects(data.items),
    discriminations,
  };

  for (let pass = 0; pass < 2 * PASSES; pass++) {
    const side = pass % 2 === 0 ? 'item' : 'respondent';
    const { values, precisions, variance } = test[side];
    const gradients = values.map((value) => -value / variance);
    precisions.fill(1 / variance);
    for (let at = 0; at < data.count; at++) {
      const discrimination = discriminations[list.item[at]];
      const level = mean + discrimination * test.respondent.values[list.respondent[at]];
      const by = side === 'item' ? 1 : discrimination;
      const chance = sigmoid(level + test.item.values[list.item[at]]);
      gradients[list[side][at]] += by * (list.label[at] - chance);
      precisions[list[side][at]] += by * by * chance * (1 - chance);
    }
    let squares = 0;
    precisions.forEach((precision, unit) => {
      values[unit] += Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, gradients[unit] / precision));
      squares += values[unit] ** 2 + 1 / precision;
    });
    test[side].variance = squares / values.length;
    if (side === 'respondent' && pass > PASSES / 2 && pass < 2 * PASSES - 2)
      discriminate(test, list);
  }
  return test;
}

/** A Newton step. Each response is taken out of its respondent's level, or its item would seem to follow that. */
function discriminate({ mean, respondent, item, discriminations }: Test, list: ResponseList): void {
  const gradients = discriminations.map((own) => (1 - own) / DISCRIMINATION_VARIANCE);
  const precisions = discriminations.map(() => 1 / DISCRIMINATION_VARIANCE);
  for (let at = 0; at < list.label.length; at++) {
    const [row, column, mark] = [list.respondent[at], list.item[at], list.label[at]];
    const [own, easiness] = [discriminations[column], mean + item.values[column]];
    const fitted = sigmoid(easiness + own * respondent.values[row]);
    const level =
      respondent.values[row] -
      (own * (mark - fitted)) /
        Math.max(
          1 / respondent.variance,
          respondent.precisions[row] - own * own * fitted * (1 - fitted),
        );
    const chance = sigmoid(easiness + own * level);
    gradients[column] += (mark - chance) * level;
    precisions[column] += chance * (1 - chance) * level * level;
  }
  const moved = discriminations.map((own, at) => Math.max(0, own + gradients[at] / precisions[at]));
  const centre = average(moved);
  discriminations.set(moved.map((own) => own / centre));
}

function slopesOf({ mean, respondent, item, discriminations }: Test, list: ResponseList): Slope[] {
  const sums = Array.from(respondent.values, (level) => ({
    ...{ level, weight: 1e-9, easiness: 0 },
    ...{ square: 0, residual: 0, product: 0 },
  }));
  for (let at = 0; at < list.label.length; at++) {
    const [own, column, mark] = [sums[list.respondent[at]], list.item[at], list.label[at]];
    // A response is taken out of its item's easiness, or it would seem to follow it.
    const by = discriminations[column];
    const fitted = sigmoid(mean + by * own.level + item.values[column]);
    const easiness =
      item.values[column] - (mark - fitted) / (item.precisions[column] - fitted * (1 - fitted));
    const chance = sigmoid(mean + by * own.level + easiness);
    const side = Math.max(-CLEAR_LOGIT, Math.min(CLEAR_LOGIT, mean + easiness));
    const weight = chance * (1 - chance);
    own.weight += weight * by * by;
    own.easiness += weight * by * side;
    own.square += weight * side ** 2;
    own.residual += by * (mark - chance);
    own.product += (mark - chance) * side;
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
