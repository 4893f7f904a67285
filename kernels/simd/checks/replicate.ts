/** Draws a replicate of the observed responses (eqs. 18, 19), and compares the two. */
import {
  answerAt,
  chanceOf,
  classes,
  items,
  kinds,
  knowingAt,
  replicaOf,
  respondents,
} from './distribution';
import { createProducts, multiply, takeLog } from './log-products';
import { prepareScores, score, tallyScores } from './scores';
import { allocate, later } from './span';
import {
  countInThird,
  membership,
  divideIntoThirds,
  prepareThirds,
  responsesIn,
  takeMisfit,
} from './thirds';
import { uniformAt } from './uniform';

/** The responses by item, as `Lines` in src/data/responses.ts has them. */
export let starts = later<i32>();
export let others = later<i32>();

/** The latest replicate, in the order of the responses. */
export let replicas = later<u8>();

// Sums over draws, as `Tallies` in src/checks/predictive/tallies.ts has them.
export let responseProbability = later<u32>();
export let respondentDeviance = later<u16>();
export let itemDeviance = later<u16>();
export let itemMisfit = later<f64>();
export let itemResponses = later<f64>();

/** The replicate's likelihood over the data's: by respondent, and by class for one item. */
let rowRatios = later<f64>();
let columnRatios = later<f64>();

/** How far the replicate has come, as an index into `starts`; and its excess deviance so far. */
let group: i32;
let excessDeviance: f64;

let probabilityUnits: f64;
let misfitUnits: f64;
let fewestResponses: i32;
let tie: f64;

export function prepareReplicates(
  responses: i32,
  unitsOfProbability: f64,
  unitsOfMisfit: f64,
  fewestForMisfit: i32,
  widthOfTie: f64,
): void {
  probabilityUnits = unitsOfProbability;
  misfitUnits = unitsOfMisfit;
  fewestResponses = fewestForMisfit;
  tie = widthOfTie;
  starts = allocate<i32>(items * kinds + 1);
  others = allocate<i32>(responses);
  replicas = allocate<u8>(responses);
  responseProbability = allocate<u32>(responses);
  respondentDeviance = allocate<u16>(respondents);
  itemDeviance = allocate<u16>(classes * items);
  itemMisfit = allocate<f64>(classes * items);
  itemResponses = allocate<f64>(classes * items);
  rowRatios = createProducts(respondents);
  columnRatios = createProducts(classes);
  prepareScores();
  prepareThirds();
}

/** The cuts divide the respondents' skills into thirds. */
export function beginReplicate(lowerCut: f64, upperCut: f64): void {
  divideIntoThirds(lowerCut, upperCut);
  group = 0;
  excessDeviance = 0;
}

/** The next responses, whose distributions the host has just filled in. */
export function replicate(first: i32, end: i32, firstKey: u32, secondKey: u32): void {
  for (let from = first; from < end; from = starts[group + 1]) {
    advanceTo(from);
    replicateGroup(from, min(end, starts[group + 1]), first, firstKey, secondKey);
  }
}

/** Returns the replicate's deviance less the data's. */
export function endReplicate(): f64 {
  advanceTo(starts[items * kinds]);
  for (let respondent = 0; respondent < respondents; respondent++) {
    respondentDeviance[respondent] += u16(-2 * takeLog(rowRatios, respondent) >= -tie);
    tallyScores(respondent);
  }
  return excessDeviance;
}

/** Tallies each item that is left behind. */
function advanceTo(response: i32): void {
  while (group < items * kinds && starts[group + 1] <= response) {
    if (++group % kinds != 0) continue;
    for (let each = 0; each < classes; each++)
      excessDeviance += tallyColumn(each, group / kinds - 1);
  }
}

/** Some of an item's responses of one kind. */
function replicateGroup(from: i32, to: i32, first: i32, firstKey: u32, secondKey: u32): void {
  const kind = group % kinds;
  for (let response = from; response < to; response++) {
    const respondent = others[response];
    const cell = response - first;
    const answer = answerAt(cell);
    const replica = replicaOf(kind, cell, uniformAt(firstKey, secondKey, response));
    const given = chanceOf(kind, cell);
    const ratio = chanceOf(replica, cell) / given;

    replicas[response] = <u8>replica;
    responseProbability[response] += <u32>(<i32>(given * probabilityUnits + 0.5));
    multiply(columnRatios, membership[respondent], ratio);
    multiply(rowRatios, respondent, ratio);
    score(respondent, answer, kind, replica, knowingAt(cell));
    countInThird(respondent, kind == answer, chanceOf(answer, cell));
  }
}

/** Returns the column's share of the excess deviance. */
function tallyColumn(own: i32, item: i32): f64 {
  const column = own * items + item;
  const excess = -2 * takeLog(columnRatios, own);
  const responses = responsesIn(own);
  itemDeviance[column] += u16(excess >= -tie);
  itemResponses[column] += <f64>responses;
  itemMisfit[column] += nearest(takeMisfit(own, responses >= fewestResponses) * misfitUnits);
  return excess;
}
