/** How a respondent's responses line up with the key, and what that says about trusting them. */
import { forEachInLine, NO, YES, type Lines } from '../../data/responses.js';
import { logChoose } from '../../math/special.js';

/** Yes and No against the key. Each item counts by its probability of being Yes, so these are fractions. */
export interface KeyTable {
  readonly hits: number;
  readonly misses: number;
  readonly falseAlarms: number;
  readonly rejections: number;
}

export type Habit = 'constant' | 'at-chance' | 'contrarian';

/** A respondent's answers beside a guesser's. */
interface AnswerRecord {
  readonly isConstant: boolean;
  readonly wrong: number;
  /** 0 for a guesser, and 1 for one who is always right. */
  readonly skill: number;
  readonly guesserVariance: number;
  /** A guesser's chance of doing no better. */
  lowerTail(): number;
}

/** A rate needs at least this many items behind it. */
const FEWEST_RATED = 0.5;
/** One answer throughout is no fault unless the key has the other this often. */
const FEWEST_AGAINST_CONSTANT = 5;
/** The chance of calling anyone in a data set from the model contrarian is under this. */
const CONTRARIAN_LEVEL = 0.05;
/** At chance: this surely knowing little, and within so many standard errors, or points, of a guesser. */
const CHANCE = { certainty: 0.9, standardErrors: 2, difference: 0.1 };

export function keyTable(
  byRespondent: Lines,
  respondent: number,
  probabilityYes: (item: number) => number,
): KeyTable {
  const table = { hits: 0, misses: 0, falseAlarms: 0, rejections: 0 };
  forEachInLine(byRespondent, respondent, (item, label) => {
    const yes = probabilityYes(item);
    if (label === YES) {
      table.hits += yes;
      table.falseAlarms += 1 - yes;
    } else if (label === NO) {
      table.misses += yes;
      table.rejections += 1 - yes;
    }
  });
  return table;
}

export function hitRate({ hits, misses }: KeyTable): number {
  return hits + misses < FEWEST_RATED ? NaN : hits / (hits + misses);
}

export function falseAlarmRate({ falseAlarms, rejections }: KeyTable): number {
  return falseAlarms + rejections < FEWEST_RATED ? NaN : falseAlarms / (falseAlarms + rejections);
}

export function habitOf(table: KeyTable, ignorance: number, respondents: number): Habit | null {
  const { hits, misses, falseAlarms, rejections } = table;
  const [no, yes] = [misses + rejections, hits + falseAlarms];
  const record = {
    isConstant: no === 0 || yes === 0,
    wrong: misses + falseAlarms,
    skill: hitRate(table) - falseAlarmRate(table),
    guesserVariance: (no * yes) / ((no + yes) * (hits + misses) * (falseAlarms + rejections)),
    lowerTail: () => fisherLowerTail(table),
  };
  return judgeHabit(record, ignorance, respondents);
}

/**
 * @param ignorance The posterior probability that the respondent knows little.
 * @param respondents How many are judged, for Bonferroni's correction.
 */
export function judgeHabit(
  record: AnswerRecord,
  ignorance: number,
  respondents: number,
): Habit | null {
  const { isConstant, wrong, skill, guesserVariance } = record;
  if (isConstant) return wrong >= FEWEST_AGAINST_CONSTANT ? 'constant' : null;
  if (skill < 0 && respondents * record.lowerTail() < CONTRARIAN_LEVEL) return 'contrarian';

  const margin = Math.max(CHANCE.difference, CHANCE.standardErrors * Math.sqrt(guesserVariance));
  return ignorance >= CHANCE.certainty && skill < margin ? 'at-chance' : null;
}

/** Fisher's exact test, on the table rounded: a guesser's chance of no more hits than these. */
export function fisherLowerTail({ hits, misses, falseAlarms, rejections }: KeyTable): number {
  const total = Math.round(hits + misses + falseAlarms + rejections);
  const saidYes = Math.round(hits + falseAlarms);
  const mostHits = Math.round(hits);
  const keyYes = mostHits + Math.round(misses);
  const fewestHits = Math.max(0, saidYes + keyYes - total);
  let term = Math.exp(
    logChoose(keyYes, mostHits) +
      logChoose(total - keyYes, saidYes - mostHits) -
      logChoose(total, saidYes),
  );
  let tail = 0;
  for (let count = mostHits; count >= fewestHits; count--) {
    tail += term;
    term *=
      (count * (total - keyYes - saidYes + count)) / ((keyYes - count + 1) * (saidYes - count + 1));
  }
  return tail;
}
