/**
 * EM for the grade of membership model, with each membership's factor free on a lattice. A Dirichlet factor
 * is too narrow, and so biases the profiles. A node is the classes' counts in some draws from a membership,
 * whose chance is Dirichlet-multinomial. A point has the log concentrations after the profiles.
 */
import { digamma, logGamma } from '../../math/special.js';
import { dot, step, sumOf } from '../../math/vectors.js';
import type { Profiles } from './profiles.js';

/** The draws are as many as give at most `NODES` × classes² nodes: 24 for two classes, 14 for three, 6 for six. */
const MOST_DRAWS = 24;
const NODES = 14;
/** A node whose log weight is further below a respondent's best is passed over. */
const DEPTH = 12;
const CONCENTRATION_STEPS = 20;

export class Lattice {
  /** `[class][respondent]`: the posterior means at the last point. */
  readonly memberships: Float64Array[];
  private readonly draws: number;
  private readonly nodes: number[][];
  /** `[item][label][node]`, and then a spare row of zeros. */
  private readonly logChances: Float64Array;
  private readonly counts: Float64Array;

  constructor(private readonly profiles: Profiles) {
    const { classes } = profiles.specification;
    let draws = 2;
    while (draws < MOST_DRAWS && partitions(draws + 1, classes).length <= NODES * classes ** 2)
      draws++;
    [this.draws, this.nodes] = [draws, partitions(draws, classes)];
    this.memberships = this.nodes[0].map(() => new Float64Array(profiles.data.respondents.length));
    this.logChances = new Float64Array((profiles.chances.length / classes + 1) * this.nodes.length);
    this.counts = this.logChances.slice();
  }

  /** Writes the next point. @returns The log posterior at this one. */
  step(point: Float64Array, next: Float64Array): number {
    const { profiles, nodes, draws, logChances, counts } = this;
    const { classes, sharePrior } = profiles.specification;
    const shapes = point.subarray(-classes).map(Math.exp);
    const size = sumOf(shapes);
    const logPrior =
      sumOf(shapes.map((own) => sharePrior * Math.log(own) - own)) + profiles.moveTo(point);

    // Drawn in by this much, the nodes have the Dirichlet's mean and variance, and very nearly its skew.
    const reach = Math.sqrt(draws / (draws + size));
    const places = nodes.map((node) =>
      shapes.map((shape, each) => (reach * node[each]) / draws + ((1 - reach) * shape) / size),
    );
    const logWeights = Float64Array.from(nodes, (node) =>
      node.reduce(
        (sum, count, each) =>
          sum + logGamma(shapes[each] + count) - logGamma(shapes[each]) - logGamma(count + 1),
        logGamma(size) + logGamma(draws + 1) - logGamma(size + draws),
      ),
    );
    const chanceAt = (at: number): number =>
      dot(
        places[at % nodes.length],
        profiles.chances,
        classes,
        0,
        classes * Math.floor(at / nodes.length),
      );
    const entries = counts.length - nodes.length;
    for (let at = 0; at < entries; at++) logChances[at] = Math.log(chanceAt(at));

    const [logLikelihood, members] = this.expect(logWeights, places);
    for (let at = 0; at < entries; at++) {
      if (counts[at] === 0) continue;
      const [ratio, cell] = [counts[at] / chanceAt(at), classes * Math.floor(at / nodes.length)];
      for (let each = 0; each < classes; each++)
        profiles.counts[cell + each] += ratio * places[at % nodes.length][each];
    }
    profiles.maximize(next);
    next.set(this.improve(shapes, members).map(Math.log), next.length - classes);
    return logLikelihood + logPrior;
  }

  /** Sets the counts and the memberships. @returns The log-likelihood, and each node's expected respondents. */
  private expect(
    logWeights: Float64Array,
    places: readonly Float64Array[],
  ): [number, Float64Array] {
    const { logChances, counts, memberships } = this;
    const [{ cells, data }, { length }, classes] = [this.profiles, logWeights, memberships.length];
    const { starts, labels, count } = data.byRespondent;
    const [weights, members] = [logWeights.slice(), new Float64Array(length)];
    const spare = counts.length - length;
    const rowAt = (at: number, end: number): number =>
      at < end ? (cells[at] / classes) * length : spare;
    const placesByClass = memberships.map((_, each) =>
      Float64Array.from(places, (own) => own[each]),
    );
    let logLikelihood = 0;
    counts.fill(0);
    for (let member = 0; member < count; member++) {
      const first = starts[member * labels];
      const end = starts[(member + 1) * labels];
      weights.set(logWeights);
      for (let at = first; at < end; at += 4)
        gather(
          weights,
          logChances,
          rowAt(at, end),
          rowAt(at + 1, end),
          rowAt(at + 2, end),
          rowAt(at + 3, end),
        );
      logLikelihood += exponentiate(weights);
      step(members, members, 1, weights);
      for (let each = 0; each < classes; each++)
        memberships[each][member] = dot(weights, placesByClass[each]);
      for (let at = first; at < end; at += 4)
        scatter(
          weights,
          counts,
          rowAt(at, end),
          rowAt(at + 1, end),
          rowAt(at + 2, end),
          rowAt(at + 3, end),
        );
    }
    return [logLikelihood, members];
  }

  /** Minka's (2000) steps for a Dirichlet-multinomial. */
  private improve(start: Float64Array, members: Float64Array): Float64Array {
    const { nodes, draws, profiles } = this;
    const byCount = Array.from(start, () => new Float64Array(draws + 1));
    nodes.forEach((node, at) => {
      node.forEach((count, each) => (byCount[each][count] += members[at]));
    });
    let shapes = start;
    for (let turn = 0; turn < CONCENTRATION_STEPS; turn++) {
      const loss = sumOf(members) * (digamma(sumOf(shapes) + draws) - digamma(sumOf(shapes)));
      shapes = shapes.map((shape, each) => {
        const gains = byCount[each].map(
          (own, count) => own * (digamma(shape + count) - digamma(shape)),
        );
        return (shape * sumOf(gains) + profiles.specification.sharePrior) / (loss + 1);
      });
    }
    return shapes;
  }
}

/** Adds four rows of a table to the weights. One at a time would take twice as long. */
function gather(
  weights: Float64Array,
  table: Float64Array,
  a: number,
  b: number,
  c: number,
  d: number,
): void {
  for (let node = 0; node < weights.length; node++)
    weights[node] += table[a + node] + table[b + node] + (table[c + node] + table[d + node]);
}

/** Adds the weights to four rows. */
function scatter(
  weights: Float64Array,
  table: Float64Array,
  a: number,
  b: number,
  c: number,
  d: number,
): void {
  for (let node = 0; node < weights.length; node++) {
    const weight = weights[node];
    if (weight === 0) continue;
    table[a + node] += weight;
    table[b + node] += weight;
    table[c + node] += weight;
    table[d + node] += weight;
  }
}

/** Turns log weights into shares of 1. @returns The logarithm of their total. */
function exponentiate(weights: Float64Array): number {
  const { length } = weights;
  let most = -Infinity;
  let total = 0;
  for (let node = 0; node < length; node++) if (weights[node] > most) most = weights[node];
  for (let node = 0; node < length; node++)
    total += weights[node] = weights[node] > most - DEPTH ? Math.exp(weights[node] - most) : 0;
  for (let node = 0; node < length; node++) weights[node] /= total;
  return most + Math.log(total);
}

/** Every way to share some draws among some classes. */
function partitions(draws: number, classes: number): number[][] {
  if (classes === 1) return [[draws]];
  return Array.from({ length: draws + 1 }, (_, own) =>
    partitions(draws - own, classes - 1).map((rest) => [own, ...rest]),
  ).flat();
}
