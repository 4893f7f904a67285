/**
 * The pointwise term, p(response | the item's other responses, parameters): the item's likelihood
 * over its likelihood without that response, each summed over the key.
 */
import { NO, YES, type Lines } from '../../data/responses.js';
import { exp, log } from '../../math/fast-math.js';
import type { ParameterDraws } from './parameter-draws.js';

/** One response multiplies the key's odds by under 1e27, so this many fit in a float64. */
const FACTORS_PER_LOGARITHM = 11;

/** Log odds beyond this would overflow, and no one response could tell them from certainty. */
const CERTAIN = 600;

/**
 * One item in every draw. With `knowing` the odds of knowing it (eq. 7), a response is
 * 1 + knowing × guessRarity times as likely under the key that it agrees with as under the other.
 */
export class Column {
  private readonly ease: Float64Array;
  private readonly logOdds: Float64Array;
  private readonly products: Float64Array;
  /** By label: the probability of that key, given all of the item's responses. */
  private readonly key: readonly Float64Array[];

  constructor(
    private readonly byItem: Lines,
    private readonly draws: ParameterDraws,
  ) {
    this.ease = new Float64Array(draws.count);
    this.logOdds = new Float64Array(draws.count);
    this.products = new Float64Array(draws.count);
    this.key = [NO, YES].map(() => new Float64Array(draws.count));
  }

  moveTo(item: number): void {
    const { draws, logOdds } = this;
    draws.readEase(item, this.ease);
    draws.readKeyPrior(item, logOdds);
    this.addEvidence(item, NO);
    this.addEvidence(item, YES);
    const [no, yes] = this.key;
    for (let draw = 0; draw < logOdds.length; draw++) {
      const odds = exp(Math.min(logOdds[draw], CERTAIN));
      // Neither is 1 less the other, which would lose a tiny probability.
      no[draw] = 1 / (1 + odds);
      yes[draw] = odds * no[draw];
    }
  }

  /**
   * The reciprocal of a response's pointwise term, which is the importance ratio for leaving it
   * out: the mean of 1 / P(response | key) over the key's distribution given all responses.
   */
  fillRatios(respondent: number, response: number, ratios: Float64Array): void {
    const { abilityOdds, guessRarity } = this.draws.ofRespondent(respondent);
    const { ease } = this;
    const rarity = guessRarity[response];
    const agrees = this.key[response];
    const differs = this.key[1 - response];
    for (let draw = 0; draw < ratios.length; draw++) {
      const knowing = abilityOdds[draw] * ease[draw];
      const support = 1 + knowing * rarity[draw];
      ratios[draw] = (1 + knowing) * rarity[draw] * (differs[draw] + agrees[draw] / support);
    }
  }

  /** Moves the log odds toward `response`, by the likelihood ratios of all who gave it. */
  private addEvidence(item: number, response: number): void {
    const { logOdds, products } = this;
    const { starts, others, labels } = this.byItem;
    const group = item * labels + response;
    const sign = response === YES ? 1 : -1;
    for (let first = starts[group]; first < starts[group + 1]; first += FACTORS_PER_LOGARITHM) {
      const end = Math.min(first + FACTORS_PER_LOGARITHM, starts[group + 1]);
      products.fill(1);
      for (let index = first; index < end; index++) this.multiplyIn(others[index], response);
      for (let draw = 0; draw < products.length; draw++)
        logOdds[draw] += sign * log(products[draw]);
    }
  }

  private multiplyIn(respondent: number, response: number): void {
    const { abilityOdds, guessRarity } = this.draws.ofRespondent(respondent);
    const { ease, products } = this;
    const rarity = guessRarity[response];
    for (let draw = 0; draw < products.length; draw++)
      products[draw] *= 1 + abilityOdds[draw] * ease[draw] * rarity[draw];
  }
}
