/** Chooses among the starts' endings, and counts the distinct ones, in whatever order they come. */
import { sumOf } from '../../math/vectors.js';
import type { Responses } from '../../data/responses.js';
import { dependsOn } from '../../model/algebra.js';
import { ITEMS } from '../../model/expression.js';
import type { Graph } from '../../model/graph.js';
import { InputError } from '../../platform/errors.js';
import { suspicionOf } from '../constant-key.js';
import type { Ending } from './climber.js';
import { likeliestOf, type Chances } from './landscape.js';

/** Two endings are one optimum if their objectives differ by less than this, plus a share ... */
const SAME_OBJECTIVE = 1e-3;
const SAME_OBJECTIVE_SHARE = 1e-7;
/** ... and no probability in their keys differs by more than this. */
const SAME_PROBABILITY = 0.1;

/** For each culture, `[label][item]`. */
export type Keys = readonly (readonly Float64Array[])[];

export interface Optimum extends Ending {
  readonly keys: Keys;
  /** Whether it has one answer for nearly every item, though the responses are mixed. */
  readonly isConstant: boolean;
  starts: number;
}

/** The items' discrete variables that say what is right. */
export function keysOf({ scoring }: Graph, chances: Chances): Keys {
  return [...chances]
    .filter(([{ axis, field }]) => axis === ITEMS && dependsOn(scoring.answer, [field]))
    .map(([, rows]) => rows);
}

/** The items on which some culture's likeliest answer differs. */
export function countKeyDifferences(first: Keys, second: Keys): number {
  if (first === second) return 0;
  const [left, right] = [first, second].map((keys) => keys.map(likeliestOf));
  const differs = (_: number, item: number): boolean =>
    left.some((key, culture) => key[item] !== right[culture][item]);
  return left.at(0)?.filter(differs).length ?? 0;
}

/** By label, over the cultures: the share of items whose key it is. */
export function keyShares(keys: Keys): number[] {
  return (keys.at(0) ?? []).map(
    ({ length }, label) =>
      keys.reduce((sum, rows) => sum + sumOf(rows[label]), 0) / (keys.length * length),
  );
}

/** The best first. */
export function distinctOptima(
  endings: readonly (Ending & { readonly keys: Keys })[],
  data: Responses,
): Optimum[] {
  const isSuspect = suspicionOf(data);
  const items = data.items.length;
  const finite = endings.filter(({ objective }) => Number.isFinite(objective));
  if (finite.length === 0)
    throw new InputError(
      'No start found values under which the responses are possible. See that the priors cover their scale, or use --method mcmc.',
    );
  const all = finite.map((ending): Optimum => {
    const { keys } = ending;
    const counts = keyShares(keys).map((share) => share * items);
    const isConstant = keys.length > 0 && isSuspect(counts);
    return { ...ending, isConstant, starts: 1 };
  });
  const distinct: Optimum[] = [];
  for (const optimum of all.sort(byMerit)) {
    const same = distinct.find((other) => isSame(other, optimum));
    if (same) same.starts++;
    else distinct.push(optimum);
  }
  return distinct;
}

/** A near-constant key on mixed responses is never preferred for its higher objective. */
function byMerit(first: Optimum, second: Optimum): number {
  return (
    Number(first.isConstant) - Number(second.isConstant) ||
    second.objective - first.objective ||
    first.start - second.start
  );
}

function isSame(first: Optimum, second: Optimum): boolean {
  const allowed = SAME_OBJECTIVE + SAME_OBJECTIVE_SHARE * Math.abs(first.objective);
  if (Math.abs(first.objective - second.objective) > allowed) return false;
  if (first.keys === second.keys) return true;
  const others = second.keys.flat();
  return first.keys
    .flat()
    .every((row, at) =>
      row.every((chance, item) => Math.abs(chance - others[at][item]) <= SAME_PROBABILITY),
    );
}
