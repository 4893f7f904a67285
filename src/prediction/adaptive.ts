/** One respondent's ability as responses come in, by a particle filter over it and the saved draws. */
import { createResponses, levelsOf } from '../data/responses.js';
import { dot } from '../math/vectors.js';
import { RESPONDENTS, type Expression } from '../model/expression.js';
import type { Values } from '../model/point.js';
import type { Model } from '../models/model.js';
import { marginalOf, type Marginal } from './integrate.js';
import { Particles } from './particles.js';
import { MOST_PARTICLES, Target, type Evaluation } from './target.js';

/** Items are weighed on so many particles. Near the best item, the others gain almost as much. */
const SAMPLE = 128;

export class AbilityFilter {
  private readonly target: Target;
  private readonly particles: Particles;
  private readonly abilities: Evaluation;
  private given = { respondent: [0], item: [0], label: [0] };
  private weights: Float64Array = new Float64Array(0);

  /** @param model Of one respondent, who has answered nothing. */
  constructor(
    private readonly model: Model,
    ability: Expression,
    draws: readonly Values[],
  ) {
    this.target = new Target(model, RESPONDENTS, draws);
    this.particles = new Particles(this.target);
    this.abilities = this.target.compile([ability]);
    this.restart();
  }

  restart(): void {
    this.given = { respondent: [], item: [], label: [] };
    this.target.lines = this.model.data.byRespondent;
    this.target.moveTo(0, MOST_PARTICLES);
    this.weights = this.particles.integrate();
  }

  add(item: number, label: number): void {
    const { given, target } = this;
    given.respondent.push(0);
    given.item.push(item);
    given.label.push(label);
    target.lines = createResponses(this.model.data, given).byRespondent;
    this.weights = this.particles.update(this.weights, target.chances()(item, label));
  }

  estimate(): Marginal {
    return marginalOf(this.abilities()[0], this.weights);
  }

  /** The item whose response is expected to take most from the ability's variance. */
  bestOf(items: Iterable<number>): number {
    return this.particles.withSample(this.weights, SAMPLE, () => {
      const abilities = this.abilities()[0].slice(0, SAMPLE);
      const chancesOf = this.target.chances();
      const ones = new Float64Array(SAMPLE).fill(1);
      let [best, most] = [-1, -Infinity];
      for (const item of items) {
        // The variance of the next mean, but for terms that all items share.
        let gain = 0;
        for (const label of levelsOf(this.model.data, item)) {
          const chances = chancesOf(item, label);
          gain += dot(abilities, chances) ** 2 / dot(ones, chances) || 0;
        }
        if (gain > most) [best, most] = [item, gain];
      }
      return best;
    });
  }
}
