/**
 * Whether the ablest, middle and least able thirds answer an item as the model expects. The
 * deviance misses much of this, because a high difficulty excuses any pattern.
 */
import { lineLength, NO, YES, type Lines } from '../../data/responses.js';
import { FEWEST_RESPONSES } from './plan.js';

const THIRDS = 3;
/** The thirds are cut at the quantiles of at most this many abilities. */
const MOST_RANKED = 1000;

/** The chance of flagging any item of a data set from the model is under this. */
const LEVEL = 0.05;
/** With very many responses any flaw is significant. This much G² each is 10 points in 100. */
const LEAST_MISFIT_PER_RESPONSE = 0.04;

export class AbilityThirds {
  private readonly thirdOf: Uint8Array;
  private readonly ranked: Float64Array;
  /** `[third][label]`. */
  private readonly observed = new Float64Array(2 * THIRDS);
  private readonly expected = new Float64Array(2 * THIRDS);

  constructor(respondents: number) {
    this.thirdOf = new Uint8Array(respondents);
    this.ranked = new Float64Array(Math.min(respondents, MOST_RANKED));
  }

  divide(ability: Float64Array): void {
    const { ranked, thirdOf } = this;
    for (let rank = 0; rank < ranked.length; rank++)
      ranked[rank] = ability[Math.floor((rank * ability.length) / ranked.length)];
    ranked.sort();
    const lower = ranked[Math.floor(ranked.length / THIRDS)];
    const upper = ranked[Math.floor((2 * ranked.length) / THIRDS)];
    for (let respondent = 0; respondent < thirdOf.length; respondent++)
      thirdOf[respondent] =
        Number(ability[respondent] >= lower) + Number(ability[respondent] >= upper);
  }

  /** Counts one response to the current item, with its probability and that of the other label. */
  add(respondent: number, label: number, given: number, other: number): void {
    const cell = 2 * this.thirdOf[respondent] + label;
    this.observed[cell]++;
    this.expected[cell] += given;
    this.expected[cell ^ (NO ^ YES)] += other;
  }

  /** The current item's G², or 0 if it has too few responses. The counts start again. */
  take(responses: number): number {
    const { observed, expected } = this;
    let sum = 0;
    for (let cell = 0; cell < observed.length; cell++) {
      if (responses >= FEWEST_RESPONSES && observed[cell] > 0)
        sum += observed[cell] * Math.log(observed[cell] / expected[cell]);
      observed[cell] = expected[cell] = 0;
    }
    return 2 * sum;
  }
}

/**
 * At a draw from the posterior, G² is about χ² with three degrees of freedom, or smaller. Its mean
 * over draws varies less still, so Bonferroni's bound on that tail is cautious.
 */
export function findMisfittingItems(byItem: Lines, meanMisfits: Float64Array): boolean[] {
  const responses = Array.from(meanMisfits, (_, item) => lineLength(byItem, item));
  const tested = responses.filter((count) => count >= FEWEST_RESPONSES).length;
  return responses.map(
    (count, item) =>
      meanMisfits[item] > LEAST_MISFIT_PER_RESPONSE * count &&
      tested * chiSquareTail(meanMisfits[item]) < LEVEL,
  );
}

/** An upper bound for three degrees of freedom, within 1% of the tail beyond 10. */
function chiSquareTail(value: number): number {
  return Math.sqrt((2 * value) / Math.PI) * Math.exp(-value / 2) * (1 + 1 / value);
}
