/** The steps for classes of respondents that can swap names. */
import {
  add,
  choose,
  data,
  divide,
  equal,
  GLOBAL,
  less,
  log,
  max,
  multiply,
  not,
  pick,
  preceding,
  RESPONDENTS,
  subtract,
  total,
  uniform,
  type Expression,
} from '../expression.js';
import { IMPOSSIBLE, type Classes, type Grades, type Quantity } from '../graph.js';
import { jointStep } from './joint-step.js';
import { drawCategory } from './random.js';
import type { Sweep } from './ratios.js';

/** In logits: from knowing next to nothing to knowing most things. */
const LONGEST_JUMP = 6;

/** What a member adds to every overlap: where the pivot is silent, larger classes come first. */
const PREFERENCE_FOR_SIZE = 1e-5;

/**
 * Proposes moving any member of any class to another, with the items' discrete variables summed out.
 * Given those, the last members of a small class would seldom leave it, since they copy its members'
 * mistakes; and nobody would join an empty one, where they are noise.
 */
export function transferStep(sweep: Sweep, classes: Classes): void {
  const { membership, fields, skill } = classes;
  const { builder } = sweep;
  const { field } = membership;
  const sizes = fields.map((_, each) => total(RESPONDENTS, equal(field, each)));
  const source = drawCategory(
    GLOBAL,
    fields.map(() => 1),
  );
  const target = drawCategory(
    GLOBAL,
    fields.map((_, each) => not(equal(source, each))),
  );
  const [sourceSize, targetSize] = [pick(source, sizes), pick(target, sizes)];
  // One who only guesses in a large class may as well know everything in their own.
  const isAlone = max(equal(sourceSize, 1), equal(targetSize, 0));
  const [from, to, place, jump, logHastings] = builder.keep(GLOBAL, [
    source,
    target,
    multiply(uniform(GLOBAL), sourceSize),
    multiply(isAlone, less(uniform(GLOBAL), 0.5), 2 * LONGEST_JUMP, subtract(uniform(GLOBAL), 0.5)),
    log(divide(max(sourceSize, 1), add(targetSize, 1))),
  ]);

  const isMember = equal(field, from);
  const rank = preceding(RESPONDENTS, isMember);
  const isChosen = multiply(isMember, not(less(place, rank)), less(place, add(rank, 1)));
  const changes = new Map([[field, choose(isChosen, to, field)]]);
  if (skill) changes.set(skill.field, choose(isChosen, add(skill.field, jump), skill.field));
  const [{ isAccepted }] = jointStep(sweep, changes, 'marginal', { logHastings });
  relabelStep(sweep, classes, isAccepted);
}

/**
 * The posterior is the same under any naming, and the names follow from who is with whom. So a chain
 * that is renamed after each change of membership samples the posterior folded onto one naming, and
 * steps that hold the memberships may treat the classes differently.
 */
export function relabelStep(
  { builder }: Sweep,
  { membership, fields, pivot }: Classes,
  isDue: Expression = 1,
): void {
  builder.add({
    kind: 'relabel',
    membership: membership.field,
    isDue: builder.keep(GLOBAL, [isDue])[0],
    fields: fields.map((own) => own.flatMap((field) => builder.storage(field))),
    lots: builder.keep(
      GLOBAL,
      fields.map(() => uniform(GLOBAL)),
    ),
    pivot,
  });
}

/**
 * Quantities under the pivot's names: each name in turn goes to the class that covaries with it most. The
 * state keeps its own, since the proposals for partial memberships treat the classes differently.
 */
export function renamed(
  { builder }: Sweep,
  { weights, axis, pivot }: Grades,
  quantities: readonly Quantity[],
): Quantity[] {
  const respondents = pivot.length / weights.length;
  const origins: Expression[] = [];
  for (const name of weights.keys()) {
    const own = pivot.slice(name * respondents, (name + 1) * respondents);
    const mean = own.reduce((sum, weight) => sum + weight / respondents, 0);
    const centred = own.map((weight) => weight - mean);
    const score = add(data(RESPONDENTS, centred), PREFERENCE_FOR_SIZE);
    const overlaps = weights.map((weight, each) => {
      const isTaken = add(...origins.map((origin) => equal(origin, each)));
      return choose(isTaken, IMPOSSIBLE, total(RESPONDENTS, multiply(weight, score)));
    });
    const best = overlaps.reduce<Expression>(
      (earlier, overlap, each) => choose(less(overlap, max(...overlaps)), earlier, each),
      0,
    );
    origins.push(...builder.keep(GLOBAL, [best]));
  }
  return quantities.map((quantity) => {
    if (quantity.by?.[0] !== axis) return quantity;
    const size = quantity.values.length / weights.length;
    const values = quantity.values.map((_, row) =>
      pick(
        origins[Math.floor(row / size)],
        weights.map((_weight, each) => quantity.values[each * size + (row % size)]),
      ),
    );
    return { ...quantity, values };
  });
}
