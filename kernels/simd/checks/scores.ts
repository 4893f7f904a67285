/** How each respondent's replicate stands to their own class's key, beside the data. */
import { kinds, respondents } from './distribution';
import { allocate, later } from './span';

/** Who knows less than this share of the items that they answered knows little. */
const LITTLE_KNOWLEDGE = 0.25;

/** Draws whose replicate agrees with the key no further beyond chance than the data does. */
export let discrimination = later<u16>();
/** Draws in which the respondent knows little. */
export let ignorance = later<u16>();

/** `[respondent][kind]`: how often it is the key, and how many more of it the replicate has. */
let keyed = later<i32>();
let extra = later<i32>();
let extraRight = later<i32>();
/** The sum of the chances of knowing. */
let known = later<f64>();

export function prepareScores(): void {
  discrimination = allocate<u16>(respondents);
  ignorance = allocate<u16>(respondents);
  keyed = allocate<i32>(respondents * kinds);
  extra = allocate<i32>(respondents * kinds);
  extraRight = allocate<i32>(respondents);
  known = allocate<f64>(respondents);
}

export function score(respondent: i32, answer: i32, given: i32, replica: i32, knowing: f64): void {
  const start = respondent * kinds;
  keyed[start + answer] += 1;
  extra[start + replica] += 1;
  extra[start + given] -= 1;
  extraRight[respondent] += i32(replica == answer) - i32(given == answer);
  known[respondent] += knowing;
}

/**
 * Chance is the agreement of the same responses shuffled. What is beyond it is Peirce's skill score
 * but for a factor, and for yes/no that is the hit rate minus the false-alarm rate.
 */
export function tallyScores(respondent: i32): void {
  let responses: f64 = 0;
  let extraByChance: f64 = 0;
  for (let cell = respondent * kinds; cell < (respondent + 1) * kinds; cell++) {
    responses += <f64>keyed[cell];
    extraByChance += <f64>keyed[cell] * <f64>extra[cell];
    keyed[cell] = 0;
    extra[cell] = 0;
  }
  discrimination[respondent] += u16(responses * <f64>extraRight[respondent] <= extraByChance);
  ignorance[respondent] += u16(known[respondent] < LITTLE_KNOWLEDGE * responses);
  extraRight[respondent] = 0;
  known[respondent] = 0;
}
