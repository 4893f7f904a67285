/** The values that a latent unit's variables can take together: all of a discrete one's, and nodes for a real. */
import { groupBy } from '../../math/group-by.js';
import { dependsOn, substitution, valueAt } from '../../model/algebra.js';
import type { Posterior } from '../../model/blocks.js';
import { add, exp, field, ITEMS, multiply } from '../../model/expression.js';
import type { Expression, Node, Side } from '../../model/expression.js';
import type { Discrete, Real } from '../../model/graph.js';
import { InputError } from '../../platform/errors.js';
import type { Formulation } from './objective.js';
import { quadratureOf, ruleNameOf, type Rule } from './quadrature.js';

/** Some units that share their nodes. Its expressions read the `leaves`, in place of the variables. */
export interface Grid {
  readonly units: readonly number[];
  /** Each leaf's value at each node. */
  readonly leaves: ReadonlyMap<Node, Float64Array>;
  readonly size: number;
  /** For the fields of the variables that are summed out. */
  readonly meanings: ReadonlyMap<Node, Expression>;
  /** Of each normal variable's nodes, in its prior's standard deviations. */
  readonly spacings: ReadonlyMap<Node, number>;
  readonly prior: Expression;
  /** For each kind of response, the factor of its chance that reads these variables; 1 if none does. */
  readonly chances: readonly Expression[];
}

interface Terms {
  /** The latent side's, each with its log prior. */
  readonly discretes: ReadonlyMap<Discrete, Expression>;
  /** For each kind of response, the factors of its chance. */
  readonly factors: readonly (readonly Expression[])[];
}

interface Grids {
  readonly grids: Grid[];
  readonly isIntegrated: (real: Real, unit: number) => boolean;
  /** Whether its prior is in a grid's, since it depends on a variable that is summed out. */
  readonly isSummed: (real: Real) => boolean;
}

/** An item with more responses than this pins its reals down, and they would need many nodes. */
const MOST_RESPONSES = 50;

/** Of a grid. A normal variable has fewer nodes where there would be more in all. */
const MOST_NODES = 2 ** 14;

export function gridsOf(
  posterior: Posterior,
  side: Side,
  formulation: Formulation,
  { discretes, factors }: Terms,
): Grids {
  const { graph, kinds } = posterior;
  const own = graph.reals.filter(({ axis }) => axis === side);
  const reals = formulation.integrates ? own.filter((real) => ruleNameOf(real, 0) !== null) : [];
  const variables = [...discretes.keys(), ...reals];
  const fields = variables.map((each) => each.field);
  const summed = own.filter(
    (real) =>
      formulation.priors !== 'none' && !reals.includes(real) && dependsOn(real.logPrior, fields),
  );
  const priors = [...variables, ...summed].map((each) => add(each.field, each.logPrior));
  const links = [...factors.flat(), ...priors];
  const integrated = new Map(reals.map((real) => [real, new Uint8Array(graph.units[side])]));

  // Units with like responses have their weight on the same nodes, and so share the cache.
  const scores = kinds.count(side, [...factors.keys()]);
  const byScore = [
    ...groupBy(new Uint8Array(graph.units[side]).keys(), (unit) => valueAt(scores, unit)),
  ];
  const units = byScore.sort(([first], [second]) => first - second).flatMap(([, own]) => own);

  // What reads no latent variable has a grid too, of one node.
  const grids = [...linkedSets(fields, links), []].flatMap((set) => {
    const reads = (value: Expression): boolean =>
      set.length > 0 ? dependsOn(value, set) : !dependsOn(value, fields);
    const chances = factors.map((all) => multiply(...all.filter(reads)));
    if (set.length === 0 && chances.every((chance) => chance === 1)) return [];

    const responses = kinds.count(
      side,
      chances.map((chance) => Number(chance !== 1)),
    );
    const inSet = variables.filter((each) => set.includes(each.field));
    const ownReals = reals.filter((real) => inSet.includes(real));
    const ownDiscretes = [...discretes.keys()].filter((each) => inSet.includes(each));
    const logPriors = summed.map(({ logPrior }) => logPrior).filter(reads);
    const prior = exp(add(...logPriors, ...ownDiscretes.map((each) => discretes.get(each) ?? 0)));
    const ruleName = (real: Real, unit: number): string | null =>
      valueAt(real.isFree, unit) === 0 ||
      (side === ITEMS && valueAt(responses, unit) > MOST_RESPONSES)
        ? null
        : ruleNameOf(real, unit);
    const alike = groupBy(units, (unit) =>
      ownReals.reduce((name, real) => `${name} ${ruleName(real, unit)}`, ''),
    );
    const leafOf = new Map(inSet.map((each) => [each.field, field(side)]));
    const weight = field(side);

    return [...alike.values()].map((members): Grid => {
      const used = ownReals.filter((real) => ruleName(real, members[0]) !== null);
      for (const real of used)
        for (const unit of members) (integrated.get(real) as Uint8Array)[unit] = 1;
      const room = ownDiscretes.reduce((left, each) => left / each.chances.length, MOST_NODES);
      const most = members.reduce((all, unit) => Math.max(all, valueAt(responses, unit)), 0);
      const need = { responses: most, most: room ** (1 / used.length), ...formulation };
      const rules = new Map<Node, Rule>();
      const meanings = new Map<Node, Expression>();
      const spacings = new Map<Node, number>();
      for (const { field: own, chances: all } of ownDiscretes) {
        const leaf = leafOf.get(own) as Node;
        rules.set(leaf, { values: [...all.keys()], weights: all.map(() => 1) });
        meanings.set(own, leaf);
      }
      for (const real of used) {
        const [leaf, { normal }] = [leafOf.get(real.field) as Node, real];
        const rule = quadratureOf(real, members[0], need);
        const meaning = normal ? add(normal.location, multiply(normal.scale, leaf)) : leaf;
        rules.set(leaf, rule);
        meanings.set(real.field, substitution(meanings)(meaning));
        if (normal) spacings.set(real.field, rule.values[1] - rule.values[0]);
      }
      const size = [...rules.values()].reduce((all, { values }) => all * values.length, 1);
      if (size > MOST_NODES) throw tooMany(inSet);
      const onGrid = substitution(meanings);
      return {
        ...{ units: members, size, meanings, spacings, leaves: productOf(rules, weight, size) },
        prior: multiply(onGrid(prior), weight),
        chances: chances.map(onGrid),
      };
    });
  });
  return {
    grids,
    isIntegrated: (real, unit) => integrated.get(real)?.[unit] === 1,
    isSummed: (real) => summed.includes(real),
  };
}

/** Sets of fields such that no link reads two, so that each can be summed out apart. */
function linkedSets(fields: readonly Node[], links: readonly Expression[]): Node[][] {
  let sets = fields.map((each) => [each]);
  for (const link of links) {
    const joined = sets.filter((set) => dependsOn(link, set));
    if (joined.length > 1) sets = [joined.flat(), ...sets.filter((set) => !joined.includes(set))];
  }
  return sets;
}

/** Every combination of the rules' nodes. The last rule's changes fastest. */
function productOf(rules: ReadonlyMap<Node, Rule>, weight: Node, size: number): Grid['leaves'] {
  const weights = new Float64Array(size).fill(1);
  const leaves = new Map([[weight, weights]]);
  let stride = size;
  for (const [leaf, rule] of rules) {
    stride /= rule.values.length;
    const values = new Float64Array(size);
    for (let node = 0; node < size; node++) {
      const index = Math.floor(node / stride) % rule.values.length;
      values[node] = rule.values[index];
      weights[node] *= rule.weights[index];
    }
    leaves.set(leaf, values);
  }
  return leaves;
}

function tooMany(variables: readonly { name: string }[]): InputError {
  const names = [...new Set(variables.map(({ name }) => name))].join(' and ');
  return new InputError(
    `There are too many values of ${names} to sum over for each unit. Use --method mcmc, or mcem for real variables.`,
  );
}
