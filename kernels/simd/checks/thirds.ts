/** Whether the ablest, middle and least able thirds get an item right as often as the model expects. */
import { figures, kindAt, kinds, respondentAt, rowLength, width } from './cells';
import { allocate, later, Span } from './span';

const THIRDS = 3;
/** A count that is found by subtraction could be rounded to 0. */
const LEAST_EXPECTED = 1e-15;

/** `[respondent][lane]`: `4 × class + third`. The host writes them. */
export let strata = later<u32>();

/** For the item in hand, `[stratum][lane]`. */
let responses = later<i32>();
let right = later<i32>();
let expectedRight = later<f64>();

export function prepareThirds(respondents: i32, classes: i32): void {
  strata = allocate<u32>(respondents * 2 * width);
  responses = allocate<i32>(4 * classes * 2 * width);
  right = allocate<i32>(4 * classes * 2 * width);
  expectedRight = allocate<f64>(4 * classes * 2 * width);
}

/** Of a vector's two lanes, as 64-bit whole numbers. */
export function classesAt(vector: i32): v128 {
  return i64x2.shr_u(v128.load32x2_u(changetype<usize>(strata.from(2 * vector))), 2);
}

export function countInThirds(cell: i32): void {
  const lanes = 2 * width;
  const row = 2 * rowLength;
  const given = kindAt[cell];
  const own = strata.from(respondentAt[cell] * lanes);
  const chances = changetype<Span<f64>>(figures).from(cell * lanes);
  const answers = chances.from(kinds * row);
  for (let lane = 0; lane < lanes; lane++) {
    const answer = <i32>answers[lane];
    const at = <i32>own[lane] * lanes + lane;
    responses[at] += 1;
    right[at] += i32(given == answer);
    expectedRight[at] += chances[answer * row + lane];
  }
}

/** The item's G² in a class, or 0 if its members gave too few responses. The counts start again. */
export function takeMisfit(own: i32, lane: i32, fewestResponses: i32): f64 {
  let sum: f64 = 0;
  let count = 0;
  for (let third = 0; third < THIRDS; third++) {
    const at = (4 * own + third) * 2 * width + lane;
    const expectedWrong = max(LEAST_EXPECTED, <f64>responses[at] - expectedRight[at]);
    sum += divergence(right[at], expectedRight[at]);
    sum += divergence(responses[at] - right[at], expectedWrong);
    count += responses[at];
    responses[at] = 0;
    right[at] = 0;
    expectedRight[at] = 0;
  }
  return count < fewestResponses ? 0 : 2 * sum;
}

function divergence(observed: i32, expected: f64): f64 {
  return observed > 0 ? <f64>observed * Math.log(<f64>observed / expected) : 0;
}
