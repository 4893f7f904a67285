/** A model as one list of parameters, in the kernel's order. It is plain data, for threads. */
import { labelCount, NO, YES, type Lines } from '../../data/responses.js';
import { logit } from '../../math/special.js';
import { isFixed, type BetaPrior, type UnitPrior } from '../../models/beta-prior.js';
import { constraintsOf, unitPriors } from '../../models/gcm/constraints.js';
import type { GcmModel } from '../../models/gcm/model.js';

export interface Problem {
  readonly respondents: number;
  readonly items: number;
  readonly byItem: Lines;
  /** For each respondent, how many Noes and Yeses they gave. */
  readonly labelCounts: Float64Array;
  /** Of the abilities, the difficulties, the biases and the base rate, in that order. */
  readonly priors: readonly UnitPrior[];
  /** The parameters that are climbed: neither fixed nor integrated out. */
  readonly free: Uint32Array;
  /** For each item: its own log prior of No, that of Yes, and 1 if the base rate's is added. */
  readonly keyPriors: Float64Array;
  /** For each item, its first node and how many it has: none, unless it is integrated out. */
  readonly nodeRanges: Uint32Array;
  /** For each node: a difficulty's odds, and its weight. */
  readonly nodes: Float64Array;
}

type Sizes = Pick<Problem, 'respondents' | 'items'>;

/** Where each kind of parameter begins. The abilities begin at 0. */
export function offsetsOf({
  respondents,
  items,
}: Sizes): Record<'difficulty' | 'bias' | 'baseRate', number> {
  return { difficulty: respondents, bias: respondents + items, baseRate: 2 * respondents + items };
}

export function problemOf({ data, specification, freeBias, freeDifficulty }: GcmModel): Problem {
  const [respondents, items] = [data.respondents.length, data.items.length];
  const halves = (units: number): UnitPrior[] => new Array<UnitPrior>(units).fill(0.5);
  const priors = unitPriors(specification, 'ability', respondents).concat(
    freeDifficulty ? unitPriors(specification, 'difficulty', items) : halves(items),
    freeBias ? unitPriors(specification, 'bias', respondents) : halves(respondents),
    specification.fixedBaseRate ?? specification.priors.baseRate,
  );

  const constraints = constraintsOf(specification);
  const keyPriors = new Float64Array(3 * items);
  for (let item = 0; item < items; item++) {
    const [own, known] = [constraints.keyPriors[item], constraints.known[item]];
    keyPriors.set(own === undefined ? [0, 0, 1] : [Math.log1p(-own), Math.log(own), 0], 3 * item);
    if (known !== undefined) keyPriors[3 * item + (known === YES ? NO : YES)] = -Infinity;
  }

  return {
    respondents,
    items,
    byItem: data.byItem,
    labelCounts: Float64Array.from({ length: 2 * respondents }, (_, slot) =>
      labelCount(data.byRespondent, slot >> 1, slot & 1),
    ),
    priors,
    free: Uint32Array.from(priors.keys()).filter((parameter) => !isFixed(priors[parameter])),
    keyPriors,
    nodeRanges: new Uint32Array(2 * items),
    nodes: new Float64Array(0),
  };
}

export function freePriors({ priors, free }: Problem): BetaPrior[] {
  return Array.from(free, (parameter) => priors[parameter] as BetaPrior);
}

/** If so, it is the last of the free parameters. */
export function learnsBaseRate(problem: Problem): boolean {
  return !isFixed(problem.priors[offsetsOf(problem).baseRate]);
}

/** Every parameter's logit, given those of the free ones. One that is integrated out has 0. */
export function allLogits({ priors, free }: Problem, point: Float64Array): Float64Array {
  const logits = new Float64Array(priors.map((prior) => (isFixed(prior) ? logit(prior) : 0)));
  free.forEach((parameter, index) => (logits[parameter] = point[index]));
  return logits;
}
