/**
 * The marginal likelihood of a statement whose respondents have only a pattern of skills. Many of its
 * maxima have chances and shares of 0, which no logit reaches. So a chance is climbed as sin² of an angle,
 * and a share as a square: on those scales the boundary is a point like any other.
 */
import { compileLoop, printLoop, type Fill } from '../../engines/float64-loop.js';
import { logit } from '../../math/special.js';
import { derivative, nodesOf, valueAt } from '../../model/algebra.js';
import { GLOBAL, RESPONDENTS, type Node } from '../../model/expression.js';
import type { Real } from '../../model/graph.js';
import { bitOf, profilesOf, type Design, type Profile } from '../../models/diagnosis/profiles.js';
import type { Model } from '../../models/model.js';
import type { Site } from '../objective/surface.js';
import { Lattice } from './lattice.js';

/** How near a parameter comes to 0 or 1; and a response's chance, or a share, to 0. */
const [EDGE, LEAST] = [1e-9, 1e-30];

/** A chance of the statement's, by item. A global one has the same coordinate at each. */
interface Parameter {
  readonly real: Real;
  /** −1 where it is fixed. */
  readonly coordinates: Int32Array;
  readonly logits: Float64Array;
  /** By cell: the slope of its chance in the logit. */
  readonly slopes: Float64Array;
}

/** A point has the `angles`, and then a root for each profile's share. */
export class PatternSurface {
  readonly profiles: readonly Profile[];
  readonly parameters: readonly Parameter[];
  readonly angles: number;
  readonly lattice: Lattice;
  readonly image: { readonly edges: Float64Array };
  /** At the latest point: each cell's chance, and each coordinate's slope of its logit or share. */
  readonly chances: Float64Array;
  readonly stretches: Float64Array;
  private readonly respondents: number;
  private readonly fill: Fill;

  constructor(design: Design, { data, posterior: { graph } }: Model) {
    const { sets, items, labels } = (this.lattice = new Lattice(design, data));
    this.profiles = profilesOf(design);
    this.respondents = data.respondents.length;
    let next = 0;
    this.parameters = graph.reals
      .filter(({ law }) => law.family === 'logitBeta')
      .map((real) => ({
        real,
        coordinates: Int32Array.from(data.items, (_, item) =>
          real.axis === GLOBAL && item > 0 ? next - 1 : valueAt(real.isFree, item) ? next++ : -1,
        ),
        logits: new Float64Array(data.items.length),
        slopes: new Float64Array(sets.length),
      }));
    this.angles = next;
    this.stretches = new Float64Array(next + this.profiles.length);
    this.image = { edges: this.stretches.map(() => Infinity) };
    this.chances = new Float64Array(sets.length);

    // The statement's own formula, with a cell's set in the place of a respondent's skills.
    const fields = this.parameters.map(({ real }) => real.field);
    const formulas = graph.response.map((chance) => [
      chance,
      ...fields.map((field) => derivative(field)(chance)),
    ]);
    const skills = graph.kept.categories[0].values;
    const isInput = (node: Node): boolean => skills.includes(node) || node.operands.length === 0;
    const inputs = nodesOf(formulas.flat(), isInput).filter(isInput);
    const tables = inputs.map((input) =>
      input.over === RESPONDENTS
        ? Float64Array.from(sets, (set) => bitOf(set, skills.indexOf(input)))
        : (input.values ?? this.parameters[fields.indexOf(input)].logits),
    );
    const source = printLoop(inputs, formulas.flat(), ({ over }) =>
      over === RESPONDENTS ? 'place' : 'item',
    );
    const outputs = [this.chances, ...this.parameters.map(({ slopes }) => slopes)];
    const ifRight = outputs.map((row) => row.slice());
    const fill = compileLoop(source)(tables, [...outputs, ...ifRight], {
      item: items,
      respondent: [],
    });
    this.fill = (count) => {
      fill(count);
      outputs.forEach((row, at) => {
        for (let cell = 0; cell < count; cell++) if (labels[cell]) row[cell] = ifRight[at][cell];
      });
    };
  }

  /** The shares are not scaled to add up to 1. Less their sum for each respondent, the maximum is the same. */
  evaluate(site: Site): Site {
    const { lattice, angles, respondents, stretches } = this;
    const { point, gradient, reach } = site;
    this.moveTo(point);
    const whole = lattice.shares.reduce((sum, share) => sum + share);
    site.objective = lattice.count(0, respondents) - respondents * (whole - 1);
    this.score(gradient, reach.fill(1));
    point.forEach((value, at) => {
      // Near the boundary, the curvature comes from the slope.
      const curvature = Math.abs(
        gradient[at] / ((at < angles ? Math.tan(2 * value) / 2 : value) || 1),
      );
      reach[at] = 1 / (curvature + (at < angles ? reach[at] : 2 * respondents));
      if (at >= angles) gradient[at] -= respondents * stretches[at];
    });
    return site;
  }

  moveTo(point: Float64Array): void {
    const { lattice, angles, stretches, chances } = this;
    for (const { coordinates, logits } of this.parameters) {
      coordinates.forEach((at, item) => {
        if (at < 0) return;
        const chance = EDGE + (1 - 2 * EDGE) * Math.sin(point[at]) ** 2;
        logits[item] = logit(chance);
        stretches[at] = Math.sin(2 * point[at]) / (chance * (1 - chance));
      });
    }
    this.profiles.forEach(([pattern], at) => {
      lattice.shares[pattern] = LEAST + point[angles + at] ** 2;
      stretches[angles + at] = 2 * point[angles + at];
    });
    this.fill(chances.length);
    chances.forEach((chance, cell) => (chances[cell] = Math.max(LEAST, chance)));
    lattice.setChances(chances);
  }

  /** The slopes of what the lattice last counted. @param squares Gains the angles' information, were the skills known. */
  score(gradient: Float64Array, squares?: Float64Array): void {
    const { chances, stretches, angles, profiles } = this;
    const { counts, items, pulls } = this.lattice;
    gradient.fill(0);
    for (const { coordinates, slopes } of this.parameters) {
      for (let cell = 0; cell < counts.length; cell++) {
        const at = coordinates[items[cell]];
        if (at < 0 || counts[cell] <= 0) continue;
        const slope = (stretches[at] * slopes[cell]) / chances[cell];
        gradient[at] += counts[cell] * slope;
        if (squares) squares[at] += counts[cell] * slope * slope;
      }
    }
    for (let at = 0; at < profiles.length; at++)
      gradient[angles + at] = stretches[angles + at] * pulls[profiles[at][0]];
  }
}
