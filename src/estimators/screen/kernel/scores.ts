/** A quick 2PL of yes/no responses, and how steeply each respondent follows the items' easiness. */
import { Numbers, numbers, sigmoid, Table, within } from './table';

const DISCRIMINATION_VARIANCE: f64 = 0.25;
/** An item whose logit is beyond this is on no surer a side of a key, and one slip on it must not weigh more. */
const CLEAR_LOGIT: f64 = 2;
const LONGEST_STEP: f64 = 1.5;

/** Normal random effects on the logit of a 1. */
class Effects {
  values: Numbers;
  gradients: Numbers;
  precisions: Numbers;
  variance: f64 = 1;

  constructor(count: i32) {
    this.values = numbers(count);
    this.gradients = numbers(count);
    this.precisions = numbers(count);
  }
}

export class Test {
  respondents: Effects;
  items: Effects;
  /** By item, with a mean of 1. */
  discriminations: Numbers;

  constructor(
    public table: Table,
    public mean: f64,
  ) {
    this.respondents = new Effects(table.rows.count);
    this.items = new Effects(table.columns.count);
    this.discriminations = numbers(table.columns.count).fill(1);
  }
}

export function testOf(table: Table): Test {
  const columns = table.columns;
  let ones: f64 = 0.5;
  for (let item = 0; item < columns.count; item++) ones += <f64>columns.tally(item, 1);
  return new Test(table, Math.log(ones / (<f64>columns.others.length + 1 - ones)));
}

export function effectsOf(test: Test, isOfItems: bool): Numbers {
  return isOfItems ? test.items.values : test.respondents.values;
}

/** A Newton step on one side. @returns Its variance, which is learned by EM. */
export function stepEffects(test: Test, isOfItems: bool): f64 {
  const columns = test.table.columns;
  const own = isOfItems ? test.items : test.respondents;
  const values = own.values;
  for (let unit = 0; unit < values.length; unit++) {
    own.gradients[unit] = -values[unit] / own.variance;
    own.precisions[unit] = 1 / own.variance;
  }
  for (let item = 0; item < columns.count; item++) {
    const discrimination = test.discriminations[item];
    const easiness = test.mean + test.items.values[item];
    const by: f64 = isOfItems ? 1 : discrimination;
    const firstOne = columns.start(item, 1);
    const end = columns.start(item, 2);
    for (let at = columns.start(item, 0); at < end; at++) {
      const respondent = columns.others[at];
      const chance = sigmoid(easiness + discrimination * test.respondents.values[respondent]);
      const unit = isOfItems ? item : respondent;
      own.gradients[unit] += by * (<f64>(at >= firstOne) - chance);
      own.precisions[unit] += by * by * chance * (1 - chance);
    }
  }
  let squares: f64 = 0;
  for (let unit = 0; unit < values.length; unit++) {
    values[unit] += within(LONGEST_STEP, own.gradients[unit] / own.precisions[unit]);
    squares += values[unit] * values[unit] + 1 / own.precisions[unit];
  }
  own.variance = squares / <f64>values.length;
  return own.variance;
}

/** A Newton step. Each response is taken out of its respondent's level, or its item would seem to follow that. */
export function discriminate(test: Test): void {
  const columns = test.table.columns;
  const respondents = test.respondents;
  const discriminations = test.discriminations;
  let sum: f64 = 0;
  for (let item = 0; item < columns.count; item++) {
    const own = discriminations[item];
    const easiness = test.mean + test.items.values[item];
    let gradient = (1 - own) / DISCRIMINATION_VARIANCE;
    let precision = 1 / DISCRIMINATION_VARIANCE;
    const end = columns.start(item, 2);
    for (let at = columns.start(item, 0); at < end; at++) {
      const respondent = columns.others[at];
      const mark = <f64>(at >= columns.start(item, 1));
      const fitted = sigmoid(easiness + own * respondents.values[respondent]);
      const rest = respondents.precisions[respondent] - own * own * fitted * (1 - fitted);
      const level =
        respondents.values[respondent] -
        (own * (mark - fitted)) / max(1 / respondents.variance, rest);
      const chance = sigmoid(easiness + own * level);
      gradient += (mark - chance) * level;
      precision += chance * (1 - chance) * level * level;
    }
    discriminations[item] = max<f64>(0, own + gradient / precision);
    sum += discriminations[item];
  }
  for (let item = 0; item < columns.count; item++)
    discriminations[item] *= <f64>columns.count / sum;
}

/** For each respondent, a score and its information, whose ratio is about their slope less 1. */
export function slopesOf(test: Test): Numbers {
  const rows = test.table.rows;
  const slopes = numbers(2 * rows.count);
  for (let respondent = 0; respondent < rows.count; respondent++) {
    let weights: f64 = 1e-9;
    let sides: f64 = 0;
    let squares: f64 = 0;
    let residuals: f64 = 0;
    let products: f64 = 0;
    const end = rows.start(respondent, 2);
    for (let at = rows.start(respondent, 0); at < end; at++) {
      const item = rows.others[at];
      const mark = <f64>(at >= rows.start(respondent, 1));
      const by = test.discriminations[item];
      const level = by * test.respondents.values[respondent];
      // A response is taken out of its item's easiness, or it would seem to follow it.
      let easiness = test.mean + test.items.values[item];
      const fitted = sigmoid(level + easiness);
      easiness -= (mark - fitted) / (test.items.precisions[item] - fitted * (1 - fitted));
      const chance = sigmoid(level + easiness);
      const side = within(CLEAR_LOGIT, easiness);
      const weight = chance * (1 - chance);
      weights += weight * by * by;
      sides += weight * by * side;
      squares += weight * side * side;
      residuals += by * (mark - chance);
      products += (mark - chance) * side;
    }
    slopes[2 * respondent] = products - (residuals * sides) / weights;
    slopes[2 * respondent + 1] = squares - (sides * sides) / weights;
  }
  return slopes;
}
