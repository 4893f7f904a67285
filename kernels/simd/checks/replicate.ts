/** Draws a replicate of the observed responses (eqs. 18, 19), and compares the two. */
import {
  chanceOf,
  culture,
  cultures,
  guessesAt,
  ignoranceOf,
  items,
  key,
  kinds,
  ownColumn,
  replicaOf,
  respondents,
} from './distribution';
import { others, starts } from './lines';
import { createProducts, multiply, takeLog } from './log-products';
import { prepareScores, score, tallyScores } from './scores';
import { allocate, later } from './span';
import { countInThird, divideIntoThirds, prepareThirds, responsesIn, takeMisfit } from './thirds';
import { uniformAt } from './uniform';

/** The latest replicate, in the order of the responses. */
export let replicas = later<u8>();

// Sums over draws, as `Tallies` in src/checks/predictive/tallies.ts has them.
export let responseProbability = later<u32>();
export let respondentDeviance = later<u16>();
export let itemDeviance = later<u16>();
export let itemMisfit = later<f64>();
export let itemResponses = later<f64>();

/** The replicate's likelihood over the data's: by respondent, and by culture for one item. */
let rowRatios = later<f64>();
let columnRatios = later<f64>();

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
  replicas = allocate<u8>(responses);
  responseProbability = allocate<u32>(responses);
  respondentDeviance = allocate<u16>(respondents);
  itemDeviance = allocate<u16>(cultures * items);
  itemMisfit = allocate<f64>(cultures * items);
  itemResponses = allocate<f64>(cultures * items);
  rowRatios = createProducts(respondents);
  columnRatios = createProducts(cultures);
  prepareScores();
  prepareThirds();
}

/** Returns the replicate's deviance less the data's. The cuts divide ability's odds into thirds. */
export function replicate(firstKey: u32, secondKey: u32, lowerCut: f64, upperCut: f64): f64 {
  divideIntoThirds(lowerCut, upperCut);
  let excess: f64 = 0;
  for (let item = 0; item < items; item++) {
    for (let kind = 0; kind < kinds; kind++) replicateGroup(item, kind, firstKey, secondKey);
    for (let each = 0; each < cultures; each++) excess += tallyColumn(each, item);
  }
  for (let respondent = 0; respondent < respondents; respondent++) {
    respondentDeviance[respondent] += u16(-2 * takeLog(rowRatios, respondent) >= -tie);
    tallyScores(respondent);
  }
  return excess;
}

/** An item's responses of one kind. */
function replicateGroup(item: i32, kind: i32, firstKey: u32, secondKey: u32): void {
  const end = starts[item * kinds + kind + 1];
  for (let response = starts[item * kinds + kind]; response < end; response++) {
    const respondent = others[response];
    const column = ownColumn(respondent, item);
    const answer = <i32>key[column];
    const ignorance = ignoranceOf(respondent, column);
    const guess = guessesAt(respondent, item);
    const uniform = uniformAt(firstKey, secondKey, response);
    const replica = replicaOf(kind, answer, ignorance, guess, uniform);
    const given = chanceOf(kind, answer, ignorance, guess);
    const ratio = chanceOf(replica, answer, ignorance, guess) / given;

    replicas[response] = <u8>replica;
    responseProbability[response] += <u32>(<i32>(given * probabilityUnits + 0.5));
    multiply(columnRatios, culture[respondent], ratio);
    multiply(rowRatios, respondent, ratio);
    score(respondent, answer, kind, replica, 1 - ignorance);
    countInThird(respondent, kind == answer, chanceOf(answer, answer, ignorance, guess));
  }
}

/** Returns the column's share of the excess deviance. */
function tallyColumn(culture: i32, item: i32): f64 {
  const column = culture * items + item;
  const excess = -2 * takeLog(columnRatios, culture);
  const responses = responsesIn(culture);
  itemDeviance[column] += u16(excess >= -tie);
  itemResponses[column] += <f64>responses;
  itemMisfit[column] += nearest(takeMisfit(culture, responses >= fewestResponses) * misfitUnits);
  return excess;
}
