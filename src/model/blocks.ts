/** Which variables take a step together, and roughly what the responses say of each. */
import { dependsOn, nodesOf } from './algebra.js';
import {
  add,
  divide,
  GLOBAL,
  ITEMS,
  multiply,
  otherSide,
  RESPONDENTS,
  SIDES,
  square,
  type Expression,
  type Node,
  type Side,
} from './expression.js';
import type { Discrete, Graph, Parts, Real } from './graph.js';
import type { Kinds } from './kinds.js';
import { lineTerms, lookedUp } from './likelihood.js';

/** Roughly what one response tells about a logit. */
export const INFORMATION_PER_RESPONSE = 0.05;

/** For a normal target, in standard deviations (Yang & Rodríguez 2013, the box kernel). */
const BEST_STEP = 2.2;

/** Of a move for a whole chain, whose steps are from a half to one and a half times this, either way. */
export function bestStep(precision: number): number {
  return BEST_STEP / Math.sqrt(precision);
}

/** A jump in more dimensions than this is seldom accepted. */
const MOST_DIMENSIONS = 4;

/** With fewer responses than this to a discrete unit, steps that hold those units mix too slowly. */
const SPARSE = 8;

export function isSparse(responses: number, discreteUnits: number): boolean {
  return responses < SPARSE * discreteUnits;
}

/** Each unit proposes its reals at once, with the discrete variable summed out; and then draws that. */
export interface Block {
  readonly side: Side;
  readonly reals: readonly Real[];
  readonly discrete: Discrete | null;
}

/** A graph on its responses. */
export interface Posterior {
  readonly graph: Graph;
  readonly kinds: Kinds;
  /** The terms of a row's and of a column's log-likelihood. */
  readonly terms: Readonly<Record<Side, readonly Expression[]>>;
  /** The respondents' come first. */
  readonly blocks: readonly Block[];
  /** The side whose units have many responses, if the other's have few, as in a crowd. A Hamiltonian step leaves none. */
  readonly busySide: Side | null;
}

export function posteriorOf(graph: Graph, kinds: Kinds): Posterior {
  const terms = kinds.ranking?.terms() ?? {
    [RESPONDENTS]: areRowsDiscrete(graph)
      ? [lookedUp(kinds, RESPONDENTS)]
      : lineTerms(kinds, RESPONDENTS),
    [ITEMS]: lineTerms(kinds, ITEMS),
  };
  const blocks = SIDES.flatMap((side) => blocksOf(graph, side, terms[side]));
  const posterior = { graph, kinds, terms, blocks, busySide: null };
  const busySide = SIDES.find((side) => isBusy(graph, kinds, side));
  return busySide && !needsHamiltonian(posterior) ? { ...posterior, busySide } : posterior;
}

/** With fewer responses than this, the average unit's conditional is as wide as its posterior. */
const BUSY = 40;

/** Whether some units have many responses each, and the other side's have few. */
export function areBusy(responses: number, units: number, otherUnits: number): boolean {
  return responses >= BUSY * units && isSparse(responses, otherUnits);
}

function isBusy({ units, reals, discretes }: Graph, kinds: Kinds, side: Side): boolean {
  const other = otherSide(side);
  // The reals of a short test that everyone takes leave its items' conditionals nearly as wide.
  const isFull = 2 * kinds.responses > units[side] * units[other];
  return (
    !kinds.ranking &&
    areBusy(kinds.responses, units[side], units[other]) &&
    [...(isFull ? [] : reals), ...discretes].some(({ axis }) => axis === other)
  );
}

/** Whether the respondents alone have discrete variables, and the responses see no more of them. */
export function areRowsDiscrete({ reals, discretes, response }: Graph): boolean {
  const own = reals.filter(({ axis }) => axis === RESPONDENTS).map(({ field }) => field);
  return (
    discretes.length > 0 &&
    discretes.every(({ axis }) => axis === RESPONDENTS) &&
    !response.some((chance) => dependsOn(chance, own))
  );
}

function blocksOf(graph: Graph, side: Side, terms: readonly Expression[]): Block[] {
  const variables = [...graph.reals, ...graph.discretes].filter(({ axis }) => axis === side);
  const links = [...terms, ...variables.map(({ logPrior }) => logPrior)];
  let sets = variables.map(({ field }) => [field]);
  for (const link of links) {
    const fields = nodesOf([link]);
    const joined = sets.filter((set) => set.some((each) => fields.includes(each)));
    sets = sets.flatMap((set) =>
      set === joined[0] ? [joined.flat()] : joined.includes(set) ? [] : [set],
    );
  }
  return sets.flatMap((set) => cutIntoBlocks(graph, side, set));
}

/** Of variables that depend on each other: nearly equal blocks. Several discretes each have their own. */
function cutIntoBlocks(graph: Graph, side: Side, fields: readonly Node[]): Block[] {
  const reals = graph.reals.filter(({ field }) => fields.includes(field));
  const discretes = graph.discretes.filter(({ field }) => fields.includes(field));
  const count = Math.ceil(reals.length / MOST_DIMENSIONS);
  const cut = (block: number): number => Math.floor((block * reals.length) / count);
  const summed = count > 0 && discretes.length === 1 ? discretes.splice(0)[0] : null;
  return [
    ...discretes.map((discrete) => ({ side, reals: [], discrete })),
    ...Array.from({ length: count }, (_, block) => ({
      side,
      reals: reals.slice(cut(block), cut(block + 1)),
      discrete: summed,
    })),
  ];
}

/** Whether nothing but their responses tells the units apart, so that the same model can be stated of some of them. */
export function areUnitsAlike({ reals, discretes, response, classes }: Graph): boolean {
  const logPriors = [...reals, ...discretes].map(({ logPrior }) => logPrior);
  const nodes = nodesOf([...response, ...logPriors, ...reals.map(({ isFree }) => isFree)]);
  return !classes && !reals.some(({ order }) => order) && !nodes.some(({ values }) => values);
}

/** Whether it is a discrete variable alone, beside other blocks of its side. */
export function isOneOfSeveral({ blocks }: Posterior, block: Block): boolean {
  return (
    block.reals.length === 0 && blocks.some((each) => each !== block && each.side === block.side)
  );
}

/** Whether the responses see respondents only through several discrete variables, drawn one at a time. */
export function drawsSeveral({ graph }: Posterior): boolean {
  return graph.discretes.length > 1 && areRowsDiscrete(graph);
}

/** All that the priors say of a unit's variable, given the rest: its own, and its children's. */
export function logConditional({ reals, discretes }: Graph, field: Node): Expression {
  const logPriors = [...reals, ...discretes].map(({ logPrior }) => logPrior);
  return add(...logPriors.filter((logPrior) => dependsOn(logPrior, [field])));
}

/** Data: roughly the precision that a unit's responses give its coordinate. */
export function informationOf({ graph, kinds }: Posterior, { field, axis }: Real): Expression {
  const classes = graph.classes?.fields ?? [];
  const share = classes.flat().includes(field) ? 1 / classes.length : 1;
  const felt = kinds.chances.map((chance) => Number(dependsOn(chance, [field])));
  return multiply(share * INFORMATION_PER_RESPONSE, kinds.count(axis as Side, felt));
}

/** Roughly its prior's, as that stands. */
export function precisionOf({ normal, precision }: Real): Expression {
  return normal ? divide(1, square(normal.scale)) : precision;
}

/** Whether its normal prior is learned: a population that the units are drawn from. */
export function hasPopulation({ normal }: Real): boolean {
  return normal !== undefined && typeof normal.scale !== 'number';
}

/** Whether its acceptances are reported. One that moves a global variable waits for that. */
export function isCountedShift({ of }: Parts): boolean {
  return [...of.keys()].every(({ over }) => over !== GLOBAL);
}

/** Whether items have discrete variables that are independent given the rest, so each can be summed out alone. */
export function sumsOutItems({ graph, terms }: Posterior): boolean {
  const fields = graph.discretes.filter(({ axis }) => axis === ITEMS).map(({ field }) => field);
  const priors = [...graph.reals, ...graph.discretes].map(({ logPrior }) => logPrior);
  const joinsTwo = (term: Expression): boolean =>
    fields.filter((field) => dependsOn(term, [field])).length > 1;
  return fields.length > 0 && ![...terms[ITEMS], ...priors].some(joinsTwo);
}

/**
 * With fewer responses than this to each of the respondents' reals, gradients give more ESS a second.
 * Those of numbers are cheaper, since they take no exponential.
 */
const SHORT_TEST = { labels: 7, numbers: 30 };

/**
 * Whether each sweep begins with a step of Hamiltonian Monte Carlo. It repays its cost where the units
 * of one side are so uncertain that their values say far more than their responses do: of the
 * populations, or of the shape of each item's curve.
 */
export function needsHamiltonian(posterior: Posterior): boolean {
  const { reals, discretes, units, response, draw } = posterior.graph;
  const { responses } = posterior.kinds;
  const on = (side: Side, variables: readonly (Real | Discrete)[]): number =>
    variables.filter(({ axis }) => axis === side).length;
  if (posterior.kinds.ranking) return false;
  if (reals.some(({ order, axis, isPinned }) => order ?? (isPinned && axis === ITEMS)))
    return false;
  // A partial membership must jump between corners, which proposals do better.
  if (posterior.graph.grades) return false;
  if (discretes.length === 0) {
    const [ofRespondent, ofItem] = SIDES.map((side) => on(side, reals));
    // As with guessing: the responses then hold an item's reals only to a curved ridge.
    if (draw === null && ofRespondent > 0 && ofItem > response.length) return true;
    const fewest = SHORT_TEST[draw === null ? 'labels' : 'numbers'];
    return ofItem > 1 && responses < fewest * units[RESPONDENTS] * ofRespondent;
  }
  return (
    reals.some(hasPopulation) &&
    reals.every(({ isFree }) => isFree === 1) &&
    isSparse(responses, units[ITEMS] * on(ITEMS, discretes)) &&
    sumsOutItems(posterior)
  );
}

/** A unit with this many responses starts hundreds of its standard deviations from where it belongs. */
const LONG_LINE = 5000;

/** Whether a block's units are too far off for a random walk to bring them in during warm-up. */
export function startsFarOff({ graph, kinds }: Posterior, { side, reals }: Block): boolean {
  const isLong = !kinds.ranking && kinds.responses >= LONG_LINE * graph.units[side];
  return isLong && reals.length > 0 && !reals.some(({ order }) => order);
}

/** Keys that have fewer responses than this still make a busy respondent's conditional wander. */
const FEW_VOTES = 16;

/** Whether a block's tuned step follows one that fits its proposal anew in each sweep. */
export function needsLangevin(posterior: Posterior, { side, reals }: Block): boolean {
  if (reals.length === 0 || reals.some(({ order }) => order)) return false;
  if (!sumsOutItems(posterior)) return side === posterior.busySide;
  // It holds the items' discrete variables, which an earlier step may have summed out.
  if (side === ITEMS || needsHamiltonian(posterior)) return false;
  const [{ units }, { responses }] = [posterior.graph, posterior.kinds];
  const hasFewVotes = responses >= BUSY * units[side] && responses < FEW_VOTES * units[ITEMS];
  return hasFewVotes || side === posterior.busySide;
}
