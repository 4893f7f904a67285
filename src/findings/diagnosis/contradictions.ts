/**
 * Tests each entry of the Q-matrix by a table of skill against response. If the model holds, a posterior
 * draw of the skills is distributed as the true ones are, so the table can take it as known. Its mean
 * over several draws varies less, which errs towards silence.
 */
import { forEachInLine, type Responses } from '../../data/responses.js';
import { familyWiseScore } from '../../diagnostics/thresholds.js';
import { isGate, type Design } from '../../models/diagnosis/profiles.js';
import type { Contradiction, DiagnosisItem } from './result.js';

/** A skill that changes the chance of a right response by less than this hardly matters. */
const SLIGHT = 0.15;

/** @param draws Each is `[skill][respondent]`. */
export function findContradictions(
  design: Design,
  data: Responses,
  items: readonly DiagnosisItem[],
  draws: readonly ArrayLike<number>[],
): Contradiction[] {
  const { name, skills, needs } = design;
  const [limitToAdd, limitToDrop] = [skills.length * items.length, needs.flat().length].map(
    familyWiseScore,
  );
  const found = items.flatMap(({ id, slip, guess }, item) => {
    // Under a gate, each skill decides the whole of the gap.
    const gap = 1 - (slip?.mean ?? 0) - (guess?.mean ?? 0);
    const least = Math.max(SLIGHT, isGate(name) ? gap / 2 : 0);
    const counts = tabulate(design, data, item, draws);
    const entries = skills.map((skill, at): Contradiction => {
      const [without, within] = [0, 2].map((row) =>
        rateOf(counts[4 * at + row], counts[4 * at + row + 1]),
      );
      const [effect, isMarked] = [within.rate - without.rate, needs[item].includes(at)];
      const excess = isMarked ? least - effect : effect * Number(effect > SLIGHT);
      const z = excess / Math.sqrt(within.variance + without.variance);
      return { item: id, skill, isMarked, rightWith: within.rate, rightWithout: without.rate, z };
    });
    // Skills go together, so one that is missing makes others seem so too.
    const missing = entries
      .filter(({ isMarked, z }) => !isMarked && z > limitToAdd)
      .sort(clearestFirst);
    return [
      ...missing.slice(0, 1),
      ...entries.filter(({ isMarked, z }) => isMarked && z > limitToDrop),
    ];
  });
  return found.sort(clearestFirst);
}

function clearestFirst(first: Contradiction, second: Contradiction): number {
  return second.z - first.z;
}

/** `[skill][whether it is had][label]`, of those for whom the item's other skills leave it to decide. */
function tabulate(
  { name, skills, needs }: Design,
  { byItem, respondents: { length } }: Responses,
  item: number,
  draws: readonly ArrayLike<number>[],
): Float64Array {
  const counts = new Float64Array(4 * skills.length);
  const [own, deciding] = [needs[item], Number(name === 'dino')];
  for (const draw of draws) {
    forEachInLine(byItem, item, (respondent, label) => {
      let [deciders, last] = [0, 0];
      for (const skill of own) {
        if (draw[skill * length + respondent] !== deciding) continue;
        deciders++;
        last = skill;
      }
      const end = deciders === 0 ? skills.length : last + Number(deciders === 1);
      for (let skill = last; skill < end; skill++)
        counts[4 * skill + 2 * draw[skill * length + respondent] + label]++;
    });
  }
  return counts.map((count) => count / draws.length);
}

/** With one more of each (Agresti & Caffo 2000). */
function rateOf(wrong: number, right: number): { rate: number; variance: number } {
  const rate = (right + 1) / (wrong + right + 2);
  return { rate, variance: (rate * (1 - rate)) / (wrong + right + 2) };
}
