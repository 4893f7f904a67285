/**
 * How one voter turns the answer that it sees into the one that it gives. Counts and chances are
 * `[given][level][seen]`, from some place in an array.
 */
import { Numbers, numbers, within } from './table';

/** As in ../../families/tree.ts. */
export const PLAIN = 0;
export const HARD_ITEMS = 1;
const CONFUSED_LABELS = 2;

/** The responses' worth of belief that a voter confuses no labels in particular. */
const PLAIN_WEIGHT: f64 = 5;

/** Odds of difficulty, two logits apart. They span more than the default prior does. */
const LEVELS = 5;
const DIFFICULTIES = numbers(LEVELS);
for (let level = 0; level < LEVELS; level++) DIFFICULTIES[level] = Math.exp(2 * level - 4);

const STEPS = 8;

const MOST_LABELS = 32;
const byLevel = numbers(LEVELS);
const byGiven = numbers(MOST_LABELS);
const bySeen = numbers(MOST_LABELS);
const bias = numbers(MOST_LABELS);
const guessed = numbers(MOST_LABELS);

export function levelsOf(habit: i32): i32 {
  return habit == HARD_ITEMS ? LEVELS : 1;
}

/** Cohen's kappa between what was seen and given, drawn in from 0 and 1 by a response each way. It leaves the margins. */
export function beyondChance(counts: Numbers, first: i32, labels: i32, levels: i32): f64 {
  for (let label = 0; label < labels; label++) byGiven[label] = bySeen[label] = 0;
  for (let level = 0; level < levels; level++) byLevel[level] = 0;
  let total: f64 = 0;
  let hits: f64 = 0;
  for (let given = 0, at = first; given < labels; given++) {
    for (let level = 0; level < levels; level++) {
      hits += counts[at + given];
      for (let seen = 0; seen < labels; seen++, at++) {
        byGiven[given] += counts[at];
        byLevel[level] += counts[at];
        bySeen[seen] += counts[at];
      }
    }
    total += byGiven[given];
  }
  let byChance: f64 = 0;
  for (let label = 0; label < labels && total > 0; label++)
    byChance += (byGiven[label] * bySeen[label]) / total;
  return (max<f64>(0, hits - byChance) + 0.5) / (total - byChance + 1);
}

/** The General Condorcet Model on a grid of difficulties, by EM on who knew and who guessed. */
function estimateKnowing(
  counts: Numbers,
  chances: Numbers,
  first: i32,
  labels: i32,
  levels: i32,
): void {
  const kappa = beyondChance(counts, first, labels, levels);
  let odds = kappa / (1 - kappa);
  for (let label = 0; label < labels; label++) guessed[label] = byGiven[label] + 1;
  shareOut(labels);
  for (let step = 0; step < STEPS; step++) {
    // The prior is one response known and one guessed.
    let slope = (1 - odds) / (1 + odds);
    let curvature: f64 = 0.5;
    for (let label = 0; label < labels; label++) guessed[label] = byGiven[label] + 1;
    for (let level = 0; level < levels; level++) {
      const knows = knowing(odds, level, levels);
      for (let label = 0; label < labels; label++) {
        const hits = counts[first + (label * levels + level) * labels + label];
        const known = (hits * knows) / (knows + (1 - knows) * bias[label]);
        guessed[label] -= known;
        slope += known;
      }
      slope -= byLevel[level] * knows;
      curvature += byLevel[level] * knows * (1 - knows);
    }
    shareOut(labels);
    odds *= Math.exp(within(1, slope / curvature));
  }
  for (let given = 0, at = first; given < labels; given++) {
    for (let level = 0; level < levels; level++, at += labels) {
      const knows = knowing(odds, level, levels);
      for (let seen = 0; seen < labels; seen++) chances[at + seen] = (1 - knows) * bias[given];
      chances[at + given] += knows;
    }
  }
}

function knowing(odds: f64, level: i32, levels: i32): f64 {
  return odds / (odds + (levels > 1 ? DIFFICULTIES[level] : 1));
}

function shareOut(labels: i32): void {
  let total: f64 = 0;
  for (let label = 0; label < labels; label++) total += guessed[label];
  for (let label = 0; label < labels; label++) bias[label] = guessed[label] / total;
}

export function estimate(
  habit: i32,
  counts: Numbers,
  chances: Numbers,
  first: i32,
  labels: i32,
): void {
  estimateKnowing(counts, chances, first, labels, levelsOf(habit));
  if (habit != CONFUSED_LABELS) return;
  for (let given = 0, at = first; given < labels; given++)
    for (let seen = 0; seen < labels; seen++, at++)
      chances[at] = (counts[at] + PLAIN_WEIGHT * chances[at]) / (bySeen[seen] + PLAIN_WEIGHT);
}
