/** A Metropolis step for every unit of a block, and then a draw of its discrete variable. */
import { difference, substitution, withoutCommonFactors } from '../algebra.js';
import type { Block } from '../blocks.js';
import {
  add,
  choose,
  equal,
  GLOBAL,
  is,
  less,
  multiply,
  normalised,
  not,
  pick,
  RESPONDENTS,
  total,
  type Expression,
  type Node,
} from '../expression.js';
import type { Discrete, Real } from '../graph.js';
import { MOVES, type Assignment } from './program.js';
import { drawCategory } from './random.js';
import { breaksOrder, priorsOn, ranksOf, sumOut, weighByValue, type Sweep } from './ratios.js';

export interface Proposal {
  /** For each of the block's reals. */
  readonly values: readonly Node[];
  /** It is accepted if the log posterior rises by more: a uniform's logarithm, less Hastings's term. */
  readonly threshold: Expression;
}

export const NO_PROPOSAL: Proposal = { values: [], threshold: 0 };

/** What a proposal comes to, for each unit. */
export interface Comparison {
  /** Of the likelihood, with the discrete variable summed out; and of the reals' priors. */
  readonly logRatio: Expression;
  readonly priorLogRatio: Expression;
  /** By value of the discrete variable: its log weight now, and its weights now and if accepted. */
  readonly logWeights: readonly Expression[];
  readonly before: readonly Expression[];
  readonly after: readonly Expression[];
  /** The unit's log-likelihood. It is there only if it was asked for. */
  logLikelihood(isAccepted: Expression, value: Expression): Expression;
}

/** Makes one pass over the responses. */
export function compare(
  { graph, terms, builder }: Sweep,
  { side, reals, discrete }: Block,
  values: readonly Node[],
  wantsLikelihood: boolean,
): Comparison {
  const propose = substitution(new Map(reals.map(({ field }, index) => [field, values[index]])));
  const prior = weighByValue(priorsOn(graph, side), discrete, propose);
  const { byValue, rest } = weighByValue(terms[side], discrete, propose);
  // Only the values' odds matter, which saves a logarithm. A product's is never infinite.
  const first = byValue.at(0)?.value ?? 0;
  const base = !wantsLikelihood && is(first, 'logQuotient') ? first : 0;
  const [restValue, restChange, ...staged] = builder.stage([
    // A value shares its products with the change.
    ...(wantsLikelihood ? [rest.value, rest.change] : [0, withoutCommonFactors(rest.change)]),
    ...byValue.flatMap(({ value, change }) => [difference(value, base), change]),
  ]);
  const [likelihoods, changes] = [0, 1].map((part) => staged.filter((_, at) => at % 2 === part));
  const joint = prior.byValue.map(({ value, change }, index) => ({
    value: add(value, likelihoods[index]),
    change: add(change, changes[index]),
  }));
  const summed = discrete ? sumOut(joint) : { before: [], after: [], logRatio: 0 };
  const atValue = (value: Expression, options: Expression[]): Expression =>
    discrete ? pick(value, options) : 0;
  return {
    ...summed,
    logRatio: add(restChange, summed.logRatio),
    priorLogRatio: prior.rest.change,
    logWeights: joint.map(({ value }) => value),
    logLikelihood: (isAccepted, value) =>
      add(
        add(restValue, atValue(value, likelihoods)),
        choose(isAccepted, add(restChange, atValue(value, changes)), 0),
      ),
  };
}

/** @param setsLikelihood Whether to leave the sweep's `rowLogLikelihood` up to date. */
export function blockStep(
  sweep: Sweep,
  block: Block,
  { values, threshold }: Proposal,
  setsLikelihood = false,
): void {
  const { builder } = sweep;
  const { side, reals, discrete } = block;
  const comparison = compare(sweep, block, values, setsLikelihood);

  let isAccepted: Expression = 0;
  if (reals.length > 0) {
    const test = less(threshold, add(comparison.logRatio, comparison.priorLogRatio));
    const ordered = reals.findIndex(({ order }) => order);
    isAccepted = ordered < 0 ? test : keepOrder(sweep, reals[ordered], values[ordered], test);
  }

  const weights = comparison.before.map((weight, value) =>
    choose(isAccepted, comparison.after[value], weight),
  );
  const { value, stores } = discrete ? drawDiscrete(discrete, weights) : { value: 0, stores: [] };
  const [accepted] = builder.fields('scratch', side, Math.min(1, reals.length));
  if (reals.length > 0) stores.push([accepted, isAccepted]);
  if (setsLikelihood)
    stores.push([sweep.rowLogLikelihood, comparison.logLikelihood(isAccepted, value)]);
  builder.assign([
    ...reals.map(({ field }, index): Assignment => [
      field,
      choose(isAccepted, values[index], field),
    ]),
    ...stores,
  ]);
  if (reals.length > 0)
    countAccepted(sweep, side === RESPONDENTS ? 'respondents' : 'items', total(side, accepted));
}

export function drawDiscrete(
  { axis, field, chances }: Discrete,
  weights: readonly Expression[],
): { value: Expression; stores: Assignment[] } {
  const value = drawCategory(axis, weights);
  const shares = normalised(weights).map((share, index): Assignment => [chances[index], share]);
  return { value, stores: [[field, value], ...shares] };
}

export function countAccepted(
  { builder }: Sweep,
  move: (typeof MOVES)[number],
  count: Expression,
): void {
  const [source] = builder.keep(GLOBAL, [count]);
  builder.add({ kind: 'output', source, target: 'accepted', offset: MOVES.indexOf(move) });
}

/**
 * Undoes the moves that would break an order: those of even rank first, and then the odd. Nothing else
 * in a unit's ratio depends on its neighbours, so one pass over the responses serves both.
 */
function keepOrder({ graph, builder }: Sweep, real: Real, proposed: Node, test: Expression): Node {
  const ranks = ranksOf(graph, real);
  const [isAccepted, settled] = builder.keep(real.axis, [test, real.field]);
  for (const parity of [0, 1]) {
    const isDue = equal(ranks.isOdd, parity);
    const stands = multiply(
      isAccepted,
      not(multiply(isDue, breaksOrder(ranks, settled, proposed))),
    );
    builder.assign([
      [isAccepted, stands],
      [settled, choose(multiply(isDue, stands), proposed, settled)],
    ]);
  }
  return isAccepted;
}
