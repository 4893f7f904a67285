/** Each respondent's replicate beside their data: its deviance, and how it stands to their own class's key. */
import {
  addTo,
  figures,
  kindAt,
  kinds,
  oneIf,
  respondentAt,
  rowLength,
  sumOf,
  weights,
  width,
} from './cells';
import { multiply, reset, takeWorse } from './ratios';
import { allocate, later, Span } from './span';

/** Who knows less than this share of the items that they answered knows little. */
const LITTLE_KNOWLEDGE = 0.25;

// Sums over draws, as `Tallies` in src/checks/predictive/tallies.ts has them.
export let respondentWorse = later<u16>();
export let discrimination = later<u16>();
export let ignorance = later<u16>();

/** By lane: 1 if the whole table fits worse than its replicate. */
export let tableWorse = later<v128>();
let tableRatios = later<v128>();

/** `[respondent][vector]`: a ratio, and then these. */
let records = later<v128>();
let recordLength: i32;
/** How many more are right in the replicate. */
const EXTRA_RIGHT = 2;
/** The sum of the chances of knowing. */
const KNOWN = 3;
/** For each kind but the first: how often it is the key, and how many more of it the replicate has. */
const BY_KIND = 4;

let respondents: i32;
let responseCounts = later<i32>();

export function prepareRespondents(count: i32): void {
  respondents = count;
  respondentWorse = allocate<u16>(count);
  discrimination = allocate<u16>(count);
  ignorance = allocate<u16>(count);
  responseCounts = allocate<i32>(count);
  tableWorse = allocate<v128>(width);
  tableRatios = allocate<v128>(2 * width);
  for (let vector = 0; vector < width; vector++) reset(tableRatios.from(2 * vector));
  recordLength = BY_KIND + 2 * (kinds - 1);
  records = allocate<v128>(count * width * recordLength);
  for (let at = 0; at < count * width; at++) reset(records.from(at * recordLength));
}

export function tallyRespondents(cells: i32, replicas: Span<v128>, ratios: Span<v128>): void {
  const answers = figures.from(kinds * rowLength);
  const knowing = answers.from(rowLength);
  const length = recordLength;
  for (let cell = 0, at = 0; cell < cells; cell++) {
    const respondent = respondentAt[cell];
    const given = f64x2.splat(<f64>kindAt[cell]);
    responseCounts[respondent] += 1;
    let record = records.from(respondent * width * length);
    for (const end = at + width; at < end; at++, record = record.from(length)) {
      const answer = answers[at];
      const replica = replicas[at];
      multiply(record, ratios[at]);
      addTo(record, EXTRA_RIGHT, extraOf(answer, replica, given));
      addTo(record, KNOWN, knowing[at]);
      let kind = f64x2.splat(0);
      for (let field = BY_KIND; field < length; field += 2) {
        kind = f64x2.add(kind, f64x2.splat(1));
        addTo(record, field, oneIf(f64x2.eq(answer, kind)));
        addTo(record, field + 1, extraOf(kind, replica, given));
      }
    }
  }
}

function extraOf(kind: v128, replica: v128, given: v128): v128 {
  return f64x2.sub(oneIf(f64x2.eq(replica, kind)), oneIf(f64x2.eq(given, kind)));
}

export function endRespondents(): void {
  for (let respondent = 0; respondent < respondents; respondent++) {
    const responses = f64x2.splat(<f64>responseCounts[respondent]);
    responseCounts[respondent] = 0;
    for (let vector = 0; vector < width; vector++) {
      const record = records.from((respondent * width + vector) * recordLength);
      const weight = weights[vector];
      const table = tableRatios.from(2 * vector);
      multiply(table, record[0]);
      addTo(table, 1, record[1]);
      const isNoBetter = f64x2.le(
        f64x2.mul(responses, record[EXTRA_RIGHT]),
        extraByChance(record, responses),
      );
      const knowsLittle = f64x2.lt(
        record[KNOWN],
        f64x2.mul(responses, f64x2.splat(LITTLE_KNOWLEDGE)),
      );
      respondentWorse[respondent] += countOf(takeWorse(record, weight));
      discrimination[respondent] += countOf(v128.and(isNoBetter, weight));
      ignorance[respondent] += countOf(v128.and(knowsLittle, weight));
      for (let field = EXTRA_RIGHT; field < recordLength; field++) record[field] = f64x2.splat(0);
    }
  }
  for (let vector = 0; vector < width; vector++)
    tableWorse[vector] = takeWorse(tableRatios.from(2 * vector), weights[vector]);
}

function countOf(weighted: v128): u16 {
  return <u16>(<i32>sumOf(weighted));
}

/**
 * Chance is the agreement of the same responses shuffled. What is beyond it is Peirce's skill score
 * but for a factor, and for yes/no that is the hit rate minus the false-alarm rate.
 */
function extraByChance(record: Span<v128>, responses: v128): v128 {
  let sum = f64x2.splat(0);
  let firstKeyed = responses;
  let firstExtra = sum;
  for (let field = BY_KIND; field < recordLength; field += 2) {
    sum = f64x2.add(sum, f64x2.mul(record[field], record[field + 1]));
    firstKeyed = f64x2.sub(firstKeyed, record[field]);
    firstExtra = f64x2.sub(firstExtra, record[field + 1]);
  }
  return f64x2.add(sum, f64x2.mul(firstKeyed, firstExtra));
}
