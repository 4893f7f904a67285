/**
 * Whether yes/no responses are the marks of a test. There, respondents differ in how many 1s they get,
 * and in nothing else: each follows the items' easiness as steeply as the next. Where they answer
 * questions, those who know follow it steeply and those who guess hardly at all. So a 2PL is
 * fitted, and the spread of the respondents' slopes is tested.
 */
import type { Responses } from '../../data/responses.js';
import type { Screen } from '../../estimators/screen/screen.js';
import { dot, mean as average } from '../../math/vectors.js';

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
const PASSES = 6;

/** A respondent's slope less 1 is about `score / information`. */
type Slope = Record<'score' | 'information' | 'level', number>;

/** @param screen Of `whole`, or of a part of it. */
export function lookLikeMarks(screen: Screen, whole: Responses): boolean {
  if (whole.byItem.labels !== 2) return false;
  const { kernel } = screen;
  // By Newton steps on each side in turn.
  const test = kernel.testOf(screen.table);
  let [easiness, levels] = [1, 1];
  for (let pass = 0; pass < PASSES; pass++) {
    [easiness, levels] = [1, 0].map((isOfItems) => kernel.stepEffects(test, isOfItems));
    if (pass >= PASSES / 3 && pass < PASSES - 1) kernel.discriminate(test);
  }
  const isClear = levels < LEAST_SHARE * (levels + easiness);
  const design = Math.log(whole.respondents.length / whole.items.length);
  if (isClear && design <= 0) return false;

  const sums = screen.numbers(kernel.slopesOf(test));
  const [ofRespondents, ofItems] = [0, 1].map((side) =>
    screen.numbers(kernel.effectsOf(test, side)),
  );
  const slopes = withoutTrend(
    Array.from(ofRespondents, (level, at) => ({
      level,
      score: sums[2 * at],
      information: sums[2 * at + 1],
    })),
  );
  const logEvidence = (variance: number): number =>
    slopes.reduce((sum, { score, information }) => {
      const widening = 1 + variance * information;
      return sum + ((variance * score ** 2) / widening - Math.log(widening)) / 2;
    }, 0);
  const inTests = SLOPE_VARIANCE.marks + (IMPURITY * levels) / easiness;
  // Where the slopes say little the design decides: a test is given to many people, on few items.
  const isSkewed = Math.abs(skewZ(ofItems)) > SKEWED.z;
  const priorLogOdds = Math.min(design, 2 * design) - (isSkewed ? SKEWED.logOdds : 0);
  return (
    priorLogOdds + logEvidence(inTests) - logEvidence(inTests + SLOPE_VARIANCE.key) >
    LEAST_LOG_ODDS[isClear ? 'ifClear' : 'usual']
  );
}

function skewZ(values: Float64Array): number {
  const centre = average(values);
  const squares = values.map((each) => (each - centre) ** 2);
  const third = dot(squares, values) / values.length - centre * average(squares);
  return (third / average(squares) ** 1.5) * Math.sqrt(values.length / 6);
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
  return slopes.map(({ score, information, level }) => ({
    level,
    score: score - information * (mean + trend * (level - centre)),
    information,
  }));
}
