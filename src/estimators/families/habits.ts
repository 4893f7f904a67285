/** Two accounts of why independent respondents err alike. A family must be more than either explains. */
import { logit, sigmoid } from '../../math/special.js';

/** How one voter turns the answer that it sees into the one that it gives. */
export interface Habit {
  /** Items come in this many difficulties. */
  readonly levels: number;
  /** Fills `chances` from expected `counts`. Both are `[given][level][seen]`. */
  estimate(counts: Float64Array, chances: Float64Array, labels: number): void;
}

/** The responses' worth of belief that a voter confuses no labels in particular. */
const PLAIN_WEIGHT = 5;

/** Logits of difficulty. They span more than the default prior does. */
const DIFFICULTIES = [-4, -2, 0, 2, 4];

const STEPS = 8;

/** The General Condorcet Model on a grid of difficulties, by EM on who knew and who guessed. */
function knowing(difficulties: readonly number[]): Habit {
  const levels = difficulties.length;
  const estimate: Habit['estimate'] = (counts, chances, labels) => {
    const states = levels * labels;
    const [byLevel, byLabel] = [levels, labels].map((length) => new Array<number>(length).fill(0));
    for (let given = 0, at = 0; given < labels; given++) {
      for (let state = 0; state < states; state++, at++) {
        byLevel[Math.floor(state / labels)] += counts[at];
        byLabel[given] += counts[at];
      }
    }
    const hits = (level: number, label: number): number =>
      counts[label * states + level * labels + label];
    const total = byLabel.reduce((sum, count) => sum + count);
    let bias = byLabel.map((count) => (count + 1) / (total + labels));
    let ability = logit(beyondChance(counts, labels, levels));
    let knows = difficulties.map((difficulty) => sigmoid(ability - difficulty));
    for (let step = 0; step < STEPS; step++) {
      // The prior is one response known and one guessed.
      let [slope, curvature] = [1 - 2 * sigmoid(ability), 0.5];
      const guessed = byLabel.map((count) => count + 1);
      knows.forEach((chance, level) => {
        for (let label = 0; label < labels; label++) {
          const known = (hits(level, label) * chance) / (chance + (1 - chance) * bias[label]);
          guessed[label] -= known;
          slope += known;
        }
        slope -= byLevel[level] * chance;
        curvature += byLevel[level] * chance * (1 - chance);
      });
      const guesses = guessed.reduce((sum, count) => sum + count);
      bias = guessed.map((count) => count / guesses);
      ability += Math.max(-1, Math.min(1, slope / curvature));
      knows = difficulties.map((difficulty) => sigmoid(ability - difficulty));
    }
    for (let given = 0, at = 0; given < labels; given++)
      for (const chance of knows)
        for (let seen = 0; seen < labels; seen++)
          chances[at++] = (1 - chance) * bias[given] + (seen === given ? chance : 0);
  };
  return { levels, estimate };
}

/** Cohen's kappa between what a voter saw and gave, drawn in from 0 and 1 by a response each way. */
export function beyondChance(counts: Float64Array, labels: number, levels = 1): number {
  const [given, seen] = [0, 1].map(() => new Array<number>(labels).fill(0));
  let [total, hits] = [0, 0];
  for (let at = 0; at < counts.length; at++) {
    const [row, column] = [Math.floor(at / (levels * labels)), at % labels];
    given[row] += counts[at];
    seen[column] += counts[at];
    total += counts[at];
    if (row === column) hits += counts[at];
  }
  const byChance = given.reduce((sum, count, label) => sum + count * seen[label], 0) / (total || 1);
  return (Math.max(0, hits - byChance) + 0.5) / (total - byChance + 1);
}

/** Of a voter who meets no hard items: a family's member, who has only to repeat its answer. */
export const PLAIN = knowing([0]);

/** Some items are hard, and on those everyone guesses. */
export const HARD_ITEMS = knowing(DIFFICULTIES);

/** Some labels are easily confused (Dawid & Skene 1979). */
export const CONFUSED_LABELS: Habit = {
  levels: 1,
  estimate(counts, chances, labels) {
    PLAIN.estimate(counts, chances, labels);
    for (let seen = 0; seen < labels; seen++) {
      let total = PLAIN_WEIGHT;
      for (let at = seen; at < counts.length; at += labels) total += counts[at];
      for (let at = seen; at < counts.length; at += labels)
        chances[at] = (counts[at] + PLAIN_WEIGHT * chances[at]) / total;
    }
  },
};
