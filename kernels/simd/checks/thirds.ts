/** Whether the ablest, middle and least able thirds get an item right as often as the model expects. */
import { classes, respondents } from './distribution';
import { allocate, later } from './span';

const THIRDS = 3;
/** A count that is found by subtraction could be rounded to 0. */
const LEAST_EXPECTED = 1e-15;

/** By respondent. The host writes them. */
export let skill = later<f64>();
export let membership = later<u8>();

/** For each respondent: `class × THIRDS + third`. */
let cellOf = later<i32>();
/** For the current item, by cell. */
let responses = later<i32>();
let right = later<i32>();
let expectedRight = later<f64>();

export function prepareThirds(): void {
  skill = allocate<f64>(respondents);
  membership = allocate<u8>(respondents);
  cellOf = allocate<i32>(respondents);
  responses = allocate<i32>(classes * THIRDS);
  right = allocate<i32>(classes * THIRDS);
  expectedRight = allocate<f64>(classes * THIRDS);
}

export function divideIntoThirds(lower: f64, upper: f64): void {
  for (let respondent = 0; respondent < respondents; respondent++) {
    const third = i32(skill[respondent] >= lower) + i32(skill[respondent] >= upper);
    cellOf[respondent] = <i32>membership[respondent] * THIRDS + third;
  }
}

export function countInThird(respondent: i32, isRight: bool, chanceRight: f64): void {
  const cell = cellOf[respondent];
  responses[cell] += 1;
  right[cell] += i32(isRight);
  expectedRight[cell] += chanceRight;
}

export function responsesIn(own: i32): i32 {
  const first = own * THIRDS;
  return responses[first] + responses[first + 1] + responses[first + 2];
}

/** The current item's G² in a class, or 0 if it is not tested. The counts start again. */
export function takeMisfit(own: i32, isTested: bool): f64 {
  let sum: f64 = 0;
  for (let cell = own * THIRDS; cell < (own + 1) * THIRDS; cell++) {
    if (isTested) {
      const expectedWrong = max(LEAST_EXPECTED, <f64>responses[cell] - expectedRight[cell]);
      sum += divergence(right[cell], expectedRight[cell]);
      sum += divergence(responses[cell] - right[cell], expectedWrong);
    }
    responses[cell] = 0;
    right[cell] = 0;
    expectedRight[cell] = 0;
  }
  return 2 * sum;
}

function divergence(observed: i32, expected: f64): f64 {
  return observed > 0 ? <f64>observed * Math.log(<f64>observed / expected) : 0;
}
