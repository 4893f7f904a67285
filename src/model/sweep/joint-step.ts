/** Metropolis steps that change many units at once, with one verdict for the chain or for each of its parts. */
import { addLogarithms, dependsOn, substitution, type Changes, type Rewrite } from '../algebra.js';
import { bestStep } from '../blocks.js';
import {
  add,
  choose,
  equal,
  exp,
  GLOBAL,
  ITEMS,
  less,
  log,
  max,
  min,
  multiply,
  not,
  pick,
  RESPONDENTS,
  SIDES,
  subtract,
  total,
  uniform,
  type Axis,
  type Expression,
  type Node,
} from '../expression.js';
import { IMPOSSIBLE, type Parts, type Real } from '../graph.js';
import { drawBoxStep } from './random.js';
import {
  breaksOrder,
  isInside,
  priorsOn,
  ranksOf,
  sumOut,
  weigh,
  weighByValue,
  type Sweep,
} from './ratios.js';

/**
 * How a move meets the responses: not at all; along the rows, given every discrete variable; or down
 * the columns, with the items' discrete variables summed out, which must then be drawn again.
 */
export type Likelihood = 'unchanged' | 'conditional' | 'marginal';

export interface Verdict {
  readonly isAccepted: Node;
  readonly chance: Node;
}

const WHOLE: Parts = { count: 1, of: new Map() };

/** A term of the log ratio, for each unit of an axis, and the part that it counts towards. */
type Term = readonly [axis: Axis, part: Expression, value: Expression];

/**
 * @param logHastings The proposal's own term in the ratio, with any Jacobian.
 * @returns One verdict for each part.
 */
export function jointStep(
  sweep: Sweep,
  changes: Changes,
  likelihood: Likelihood,
  { logHastings = 0, parts = WHOLE }: { logHastings?: Expression; parts?: Parts } = {},
): Verdict[] {
  const { graph, builder, terms, rowLogLikelihood } = sweep;
  const twins = new Map([...changes.keys()].map((field) => [field, builder.twin(field)]));
  builder.assign(
    [...twins].map(([field, twin]) => {
      const isFree = graph.reals.find((real) => real.field === field)?.isFree ?? 1;
      return [twin, choose(isFree, changes.get(field) ?? field, field)];
    }),
  );
  const propose = substitution(twins);
  const partOf = (field: Node): Expression =>
    parts.of.get(field) ?? [...parts.of].find(([{ over }]) => over === field.over)?.[1] ?? 0;

  const all = [...graph.reals, ...graph.discretes]
    .filter(({ axis }) => likelihood !== 'marginal' || axis !== ITEMS)
    .map(({ axis, field, logPrior }): Term => [
      axis,
      partOf(field),
      weigh([logPrior], propose).change,
    ]);
  for (const real of graph.reals) {
    const twin = twins.get(real.field);
    if (twin)
      all.push([
        real.axis,
        partOf(real.field),
        choose(isExcluded(sweep, real, twin), IMPOSSIBLE, 0),
      ]);
  }
  if (likelihood === 'marginal') all.push([ITEMS, 0, marginalLogRatio(sweep, propose)]);
  if (likelihood === 'conditional') {
    const [after] = builder.keep(RESPONDENTS, [propose(addLogarithms(terms[RESPONDENTS]))]);
    // Row by row, since the whole log-likelihood is too large to subtract in float32.
    all.push([RESPONDENTS, partOf(rowLogLikelihood), subtract(after, rowLogLikelihood)]);
    twins.set(rowLogLikelihood, after);
  }

  const logRatios = builder.stage(
    Array.from({ length: parts.count }, (_, part) => add(logHastings, totalOf(all, part))),
  );
  const verdicts = logRatios.map((logRatio) => {
    // A ratio that is NaN is rejected, and has no chance.
    const [isAccepted, chance] = builder.keep(GLOBAL, [
      less(log(uniform(GLOBAL)), logRatio),
      choose(less(IMPOSSIBLE, logRatio), exp(min(logRatio, 0)), 0),
    ]);
    return { isAccepted, chance };
  });
  const accepted = verdicts.map(({ isAccepted }) => isAccepted);
  builder.assign(
    [...twins].map(([field, twin]) => [field, choose(pick(partOf(field), accepted), twin, field)]),
  );
  return verdicts;
}

function isExcluded({ graph }: Sweep, real: Real, value: Node): Expression {
  const isDisordered = real.order ? breaksOrder(ranksOf(graph, real), value, value) : 0;
  return max(multiply(real.isFree, not(isInside(real, value))), isDisordered);
}

function totalOf(terms: readonly Term[], part: number): Expression {
  const sums = [GLOBAL, ...SIDES].map((axis) => {
    const own = terms.filter((term) => term[0] === axis);
    const byPart = [...new Set(own.map((term) => term[1]))].map((each) =>
      choose(
        equal(each, part),
        add(...own.filter((term) => term[1] === each).map((term) => term[2])),
        0,
      ),
    );
    return total(axis as Axis, add(...byPart));
  });
  return add(...sums);
}

/** Of each item's likelihood and priors. */
function marginalLogRatio(sweep: Sweep, propose: Rewrite): Expression {
  const { graph } = sweep;
  const terms = [...sweep.terms[ITEMS], ...priorsOn(graph, ITEMS)];
  const discretes = graph.discretes.filter(({ axis }) => axis === ITEMS);
  const fields = discretes.map(({ field }) => field);
  return add(
    weigh(
      terms.filter((term) => !dependsOn(term, fields)),
      propose,
    ).change,
    ...discretes.map((each) => sumOut(weighByValue(terms, each, propose).byValue).logRatio),
  );
}

interface Tuned {
  readonly size: Expression;
  /** @param chance That the last step had of being accepted. */
  readonly tune: (chance: Expression) => void;
}

/** A step size that each chain tunes for itself in warm-up (Robbins and Monro's method). */
export function tunedSize(
  { builder }: Sweep,
  initial: number,
  { acceptance, gain }: { readonly acceptance: number; readonly gain: number },
): Tuned {
  const [logFactor] = builder.fields('state', GLOBAL, 1);
  return {
    size: multiply(initial, exp(logFactor)),
    tune(chance) {
      builder.when('tuning', () => {
        builder.assign([[logFactor, add(logFactor, multiply(gain, subtract(chance, acceptance)))]]);
      });
    },
  };
}

const WALK_TUNING = { acceptance: 0.3, gain: 0.15 };

/**
 * A random walk of many units at once: a step to draw for it, and its tuning.
 *
 * @param precision A first guess at the posterior's, along the walk.
 */
export function jointWalk(
  sweep: Sweep,
  precision: number,
): { drawStep: () => Node; tune: Tuned['tune'] } {
  const { size, tune } = tunedSize(sweep, bestStep(precision), WALK_TUNING);
  return { drawStep: () => sweep.builder.keep(GLOBAL, [multiply(size, drawBoxStep())])[0], tune };
}
