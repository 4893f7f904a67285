/** Where a side's variables are all Betas given the rest, one pass counts the responses, and each is drawn. */
import { dependsOn, derivative, substitution } from '../algebra.js';
import { logConditional } from '../blocks.js';
import {
  add,
  choose,
  exp,
  field,
  log,
  multiply,
  negate,
  RESPONDENTS,
  subtract,
  type Expression,
  type Side,
} from '../expression.js';
import type { Real } from '../graph.js';
import { countAccepted } from './block-step.js';
import { drawLogGamma } from './random.js';
import { isInside, type Sweep } from './ratios.js';

/** A logit x whose log conditional is successes · x − trials · log(1 + eˣ). A Dirichlet is a tree of them. */
interface Conjugate {
  readonly real: Real;
  readonly successes: Expression;
  readonly trials: Expression;
}

/** @returns Whether it could. */
export function conjugateStep(sweep: Sweep, side: Side): boolean {
  const { builder, graph, blocks } = sweep;
  const conjugates = findConjugates(sweep, side);
  if (conjugates === null) return false;
  builder.scope(() => {
    const shapes = builder.stage(
      conjugates.flatMap(({ successes, trials }) => [successes, subtract(trials, successes)]),
    );
    conjugates.forEach(({ real }, at) => {
      builder.scope(() => {
        const [yes, no] = builder.keep(side, shapes.slice(2 * at, 2 * at + 2)).map(drawLogGamma);
        const value = subtract(yes.value, no.value);
        const isTaken = multiply(yes.isDrawn, no.isDrawn, isInside(real, value));
        builder.assign([[real.field, choose(isTaken, value, real.field)]]);
      });
    });
    const steps = graph.units[side] * blocks.filter((block) => block.side === side).length;
    countAccepted(sweep, side === RESPONDENTS ? 'respondents' : 'items', steps);
  });
  return true;
}

function findConjugates({ graph, terms }: Sweep, side: Side): Conjugate[] | null {
  const reals = graph.reals.filter(({ axis }) => axis === side);
  const isPlainBeta = ({ law, isFree, order }: Real): boolean =>
    law.family === 'logitBeta' && isFree === 1 && !order;
  if (reals.length === 0 || !reals.every(isPlainBeta)) return null;
  if (graph.discretes.some(({ axis }) => axis === side)) return null;

  const softplus = field(side);
  const unknowns = [softplus, ...reals.map((real) => real.field)];
  const conjugates: Conjugate[] = [];
  for (const real of reals) {
    const own = terms[side].filter((term) => dependsOn(term, [real.field]));
    const linear = substitution(
      new Map([[log(add(1, exp(real.field))) as typeof softplus, softplus]]),
    )(add(...own, logConditional(graph, real.field)));
    const [successes, slope] = [real.field, softplus].map((each) => derivative(each)(linear));
    if (dependsOn(add(successes, slope), unknowns)) return null;
    conjugates.push({ real, successes, trials: negate(slope) });
  }
  return conjugates;
}
