/** Simulated tests, sound or with a flaw, written without the models' statements. */
import { drawNormal, randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';

export interface Design {
  readonly respondents?: number;
  readonly items?: number;
  readonly levels?: number;
  /** The share of responses that are there. */
  readonly density?: number;
  readonly hasEqualSlopes?: boolean;
  readonly guessing?: number;
  /** It lies in the first item, the first two, or the first respondent. */
  readonly flaw?:
    'misfit' | 'reversed' | 'flat' | 'dependent' | 'dif' | 'aberrant' | 'dimensions' | 'noise';
  /** The odd respondents are then a group, and half a standard deviation abler. */
  readonly hasGroups?: boolean;
}

export function simulateTest(design: Design, seed: number): (number | null)[][] {
  const { respondents = 600, items = 20, levels = 2, density = 1, guessing = 0, flaw } = design;
  const random = randomStream(String(seed), 'flawed test');
  const test = Array.from({ length: items }, (_, item) =>
    flaw && item < 2
      ? { slope: 1.2, difficulty: 0 }
      : {
          slope: 1.2 * (design.hasEqualSlopes ? 1 : Math.exp(0.3 * drawNormal(random))),
          difficulty: drawNormal(random),
        },
  );
  return Array.from({ length: respondents }, (_, respondent) => {
    const group = design.hasGroups ? respondent % 2 : 0;
    const [ability, other] = [drawNormal(random) + group / 2, drawNormal(random)];
    const inFirst = {
      misfit: ability - ability ** 2 / 2 + 0.5,
      reversed: -ability,
      flat: 0,
      dif: ability + 0.8 * group,
    };
    return test.map(({ slope, difficulty }, item) => {
      let own = ability;
      if (item === 0 && flaw && flaw in inFirst) own = inFirst[flaw as keyof typeof inFirst];
      if (flaw === 'dependent' && item < 2) own += 1.5 * other;
      if (flaw === 'dimensions' && item % 2) own = 0.4 * ability + 0.92 * other;
      if (flaw === 'aberrant' && respondent === 0) own = 2 * difficulty;
      if (flaw === 'noise') own = 0;
      const luck = random();
      let level = 0;
      for (let step = 0; step < levels - 1; step++)
        level += Number(
          luck <
            guessing +
              (1 - guessing) * sigmoid(slope * (own - difficulty - step + (levels - 2) / 2)),
        );
      return random() < density ? level : null;
    });
  });
}

/** The same as choices among four, of which 0 is right. */
export function asChoices(marks: readonly (number | null)[][], seed: number): (number | null)[][] {
  const random = randomStream(String(seed), 'choices');
  return marks.map((row) =>
    row.map((mark) => (mark === 0 ? 1 + Math.floor(3 * random() ** 2) : mark && 0)),
  );
}
